---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Report every host, then stop the run on any blocker that the installer will not fix
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

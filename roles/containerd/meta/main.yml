---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Have the container runtime serve CRI, now and at boot
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Fail for a node that would not come back from a reboot
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Set and persist the sysctls and inotify limits that this node needs
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

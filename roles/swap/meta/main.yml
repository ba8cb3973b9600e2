---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Turn swap off, and keep it off after a reboot
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

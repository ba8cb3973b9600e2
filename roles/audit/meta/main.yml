---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Say why a kubelet will not start, and change nothing
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

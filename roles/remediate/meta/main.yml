---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Audit a node, fix what keeps its kubelet from working, and verify
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

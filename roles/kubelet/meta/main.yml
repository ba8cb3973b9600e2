---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Clear removed flags and bad checkpoints, then start and enable the kubelet
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

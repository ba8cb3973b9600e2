---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Align the cgroup driver, and set the boot arguments that the kubelet needs
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

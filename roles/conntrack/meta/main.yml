---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Install conntrack where the Kubernetes version needs it
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

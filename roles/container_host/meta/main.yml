---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Apply on the hypervisor what its LXC guests need
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

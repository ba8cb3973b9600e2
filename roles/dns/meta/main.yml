---
allow_duplicates: true
galaxy_info:
  author: The kubeready.node maintainers
  description: Point the kubelet at a resolv.conf that does not make CoreDNS loop
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"

---
- name: Point the kubelet at a resolv.conf that does not make CoreDNS loop
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [dns]

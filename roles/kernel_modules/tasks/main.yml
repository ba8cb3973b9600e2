---
- name: Load and persist the kernel modules that this node needs
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [modules]

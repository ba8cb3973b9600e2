---
- name: Load and persist the kernel modules that this node needs
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [modules]

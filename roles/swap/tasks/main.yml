---
- name: Turn swap off, and keep it off after a reboot
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [swap]

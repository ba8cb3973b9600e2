---
- name: Turn swap off, and keep it off after a reboot
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [swap]

---
- name: Have the container runtime serve CRI, now and at boot
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [runtime]

---
- name: Have the container runtime serve CRI, now and at boot
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [runtime]

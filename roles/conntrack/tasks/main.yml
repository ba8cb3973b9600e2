---
- name: Install conntrack where the Kubernetes version needs it
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [conntrack]

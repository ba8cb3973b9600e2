---
- name: Install conntrack where the Kubernetes version needs it
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [conntrack]

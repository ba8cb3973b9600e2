---
- name: Remove the metadata of orphaned volumes
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [volumes]

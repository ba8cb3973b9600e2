---
- name: Remove the metadata of orphaned volumes
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [volumes]

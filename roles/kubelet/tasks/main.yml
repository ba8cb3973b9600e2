---
- name: Clear removed flags and bad checkpoints, then start and enable the kubelet
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [kubelet]

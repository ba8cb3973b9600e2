---
- name: Clear removed flags and bad checkpoints, then start and enable the kubelet
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [kubelet]

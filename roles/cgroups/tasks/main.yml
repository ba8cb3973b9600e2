---
- name: Align the cgroup driver, and set the boot arguments that the kubelet needs
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [cgroup]

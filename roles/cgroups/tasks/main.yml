---
- name: Align the cgroup driver, and set the boot arguments that the kubelet needs
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [cgroup]

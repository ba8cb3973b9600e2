---
- name: Set and persist the sysctls and inotify limits that this node needs
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [sysctl, inotify]

---
- name: Give the kubelet a /dev/kmsg that opens, also after a reboot
  ansible.builtin.include_role:
    name: kubeready.node.remediate
    rolespec_validate: false
  vars:
    remediate_scope: [kmsg]

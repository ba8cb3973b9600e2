---
- name: Give the kubelet a /dev/kmsg that opens, also after a reboot
  ansible.builtin.include_role:
    name: kubeready.node.remediate
  vars:
    remediate_scope: [kmsg]

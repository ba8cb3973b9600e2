---
- name: Restart the guest on a hypervisor that denies /dev/kmsg
  hosts: all
  gather_facts: false
  tasks:
    - name: Drop the device rule and restart the guest
      ansible.builtin.command:
        argv:
          - "{{ playbook_dir }}/../labctl"
          - ssh
          - sed -i '/c 1:11/d' /var/lib/lxc/lxc-node/config && lxc-stop lxc-node && lxc-start lxc-node
      delegate_to: localhost
      changed_when: true

---
- name: Reboot the node
  hosts: all
  gather_facts: false
  tasks:
    - name: Reboot and wait
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../labctl", --host, "{{ inventory_hostname }}", reboot]
      delegate_to: localhost
      changed_when: true

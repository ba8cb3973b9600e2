---
- name: Create a healthy node
  hosts: all
  gather_facts: false
  tasks:
    - name: Restore the VM, and start the guest if there is one
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../labctl", --host, "{{ inventory_hostname }}", reset]
      delegate_to: localhost
      changed_when: true

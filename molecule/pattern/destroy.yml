---
- name: Destroy the node
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the VM, unless `labctl hold` looks after it
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../labctl", down]
      when: lookup('ansible.builtin.env', 'KUBEREADY_LAB_HELD') == ''
      changed_when: true

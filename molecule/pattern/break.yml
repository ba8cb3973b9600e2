---
- name: Break the node
  hosts: all
  gather_facts: false
  tasks:
    - name: Inject the faults
      ansible.builtin.script: "{{ item }}"
      loop: "{{ fault_scripts }}"

---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  vars:
    select_hosts_purpose: reboot_check

- name: Check the nodes before a reboot
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tasks:
    - name: Check
      ansible.builtin.import_role:
        name: kubeready.node.reboot_check
        rolespec_validate: false

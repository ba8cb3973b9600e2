---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  vars:
    select_hosts_purpose: gate

- name: Check the nodes before an install
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  any_errors_fatal: true
  tags: always
  tasks:
    - name: Preflight
      ansible.builtin.import_role:
        name: kubeready.node.preflight
        rolespec_validate: false

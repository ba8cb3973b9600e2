---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  when: kubeready_log_file is not defined and groups.all | length > 0
  vars:
    select_hosts_purpose: gate

- name: Explain the nodes' own logs
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: Name the cause
      kubeready.node.explain_node:
        report_dir: "{{ kubeready_report_dir | default('') }}"
      register: kubeready_node_explanation

- name: Explain a log
  hosts: "{{ query('kubeready.node.run_hosts', 'controller') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: Name the cause # noqa: run-once[task]
      kubeready.node.explain_log:
        paths: "{{ [kubeready_log_file | default([])] | flatten }}"
        report_dir: "{{ kubeready_report_dir | default('') }}"
      when: kubeready_log_file is defined or not groups.all
      run_once: true
      delegate_to: localhost
      vars:
        ansible_become: false
      register: kubeready_explanation

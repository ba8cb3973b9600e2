---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  vars:
    select_hosts_purpose: collect

- name: Save a bundle of each node
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: Collect
      block:
        - name: Examine the node, and save its answers
          kubeready.node.collect:
      rescue:
        - name: Report why that failed
          kubeready.node.audit_failed:
            purpose: collect
          delegate_to: localhost
          vars:
            ansible_become: false

    - name: Report
      ansible.builtin.import_role:
        name: kubeready.node.audit
        tasks_from: report

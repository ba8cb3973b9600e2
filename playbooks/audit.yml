---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml

- name: Audit the nodes
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tasks:
    - name: Audit
      ansible.builtin.import_role:
        name: kubeready.node.audit
        rolespec_validate: false

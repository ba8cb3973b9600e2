---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  vars:
    select_hosts_purpose: change

- name: Prepare the hypervisors for their guests
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  # A wrong variable on one guest leaves every hypervisor as it is.
  any_errors_fatal: true
  tasks:
    - name: Prepare
      ansible.builtin.import_role:
        name: kubeready.node.container_host
        rolespec_validate: false

---
# The start of the other playbooks. Only after a first play does Ansible show the hosts' variables to a lookup.
- name: Read the inventory
  hosts: "{{ 'all' if groups.all else 'localhost' }}"
  gather_facts: false

- name: Check the input
  hosts: "{{ query('kubeready.node.run_hosts', 'speakers') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  any_errors_fatal: true
  tags: always
  tasks:
    # Delegation keeps the host's connection, which may not even load, out of a task that needs none.
    - name: Choose the hosts # noqa: run-once[task]
      kubeready.node.select_hosts:
        purpose: "{{ select_hosts_purpose | default('audit') }}"
      run_once: true
      delegate_to: localhost
      # localhost gets the variables of `all`, whose templates may work only on a real host.
      vars: &as_myself
        ansible_become: false
        ansible_pipelining: false
        ansible_remote_tmp: ~/.ansible/tmp
        ansible_shell_executable: /bin/sh

# Kubespray's sample inventory has no k8s_cluster, and keeps its settings in that group's variables.
- name: Complete a Kubespray inventory
  hosts: "{{ query('kubeready.node.run_hosts', 'ungrouped') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: Join k8s_cluster
      ansible.builtin.group_by:
        key: k8s_cluster
      changed_when: false
      delegate_to: localhost
      vars: *as_myself

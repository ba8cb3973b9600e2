---
# The start of the other playbooks. A play whose pattern matches nothing only warns, so this one runs on every host.
- name: Check the input
  hosts: "{{ 'all' if groups.all else 'localhost' }}"
  gather_facts: false
  any_errors_fatal: true
  tags: always
  tasks:
    - name: Choose the hosts # noqa: run-once[task]
      kubeready.node.select_hosts:
        purpose: "{{ select_hosts_purpose | default('audit') }}"
      run_once: true

# Kubespray's sample inventory has no k8s_cluster, and keeps its settings in that group's variables.
- name: Complete a Kubespray inventory
  hosts: "{{ query('kubeready.node.run_hosts', 'ungrouped') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: Join k8s_cluster
      ansible.builtin.group_by:
        key: k8s_cluster
      changed_when: false

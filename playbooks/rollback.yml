---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  vars:
    select_hosts_purpose: rollback

- name: Read the undo logs
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  # Only a wrong variable fails this play, and then no host is changed.
  any_errors_fatal: true
  tasks:
    - name: Triage
      block:
        - name: Find what there is to undo
          kubeready.node.rollback:
            stage: triage
          any_errors_fatal: false
      rescue:
        - name: Report why that failed
          kubeready.node.audit_failed:
            purpose: rollback
          delegate_to: localhost
          vars:
            ansible_become: false

    - name: Check the run's id # noqa: run-once[task]
      kubeready.node.rollback:
        stage: confirm
      run_once: true
      delegate_to: "{{ 'localhost' if ansible_failed_task is defined else omit }}"
      vars:
        ansible_become: false

- name: Roll the workers back, a canary first
  hosts: "{{ query('kubeready.node.run_hosts', 'workers') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  serial: "{{ query('kubeready.node.run_batches') }}"
  tasks:
    - &undo
      name: Undo and verify
      kubeready.node.rollback:
        stage: roll

- name: Roll the control planes and hypervisors back, one at a time
  hosts: "{{ query('kubeready.node.run_hosts', 'control_planes') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  serial: 1
  tasks:
    - name: Ask the others
      ansible.builtin.import_role:
        name: kubeready.node.remediate
        tasks_from: peers

    - *undo

- name: Look again at the guests of those hypervisors
  hosts: "{{ query('kubeready.node.run_hosts', 'affected_guests') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tasks:
    - name: Audit
      kubeready.node.rollback:
        stage: recheck

- name: Report
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tasks:
    - name: Report
      ansible.builtin.import_role:
        name: kubeready.node.audit
        tasks_from: report

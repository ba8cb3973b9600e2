---
- name: Choose the hosts
  ansible.builtin.import_playbook: select_hosts.yml
  vars:
    select_hosts_purpose: change

- name: Audit the nodes
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  # Only a wrong variable fails this play, and then no host is changed.
  any_errors_fatal: true
  tasks:
    - name: Triage
      block:
        - name: Find what needs fixing
          kubeready.node.repair:
            stage: triage
          any_errors_fatal: false
      rescue:
        - name: Report why that failed
          kubeready.node.audit_failed:
            purpose: change
          delegate_to: localhost
          vars:
            ansible_become: false

- name: Fix the workers, a canary first
  hosts: "{{ query('kubeready.node.run_hosts', 'workers') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  serial: "{{ query('kubeready.node.run_batches') }}"
  tasks:
    - name: Get a token for a worker that has lost its certificate
      kubeready.node.join_token:
        issuer: "{{ item }}"
        state: present
      delegate_to: "{{ item }}"
      loop: "{{ query('kubeready.node.run_hosts', 'token_candidates') }}"
      throttle: 1
      # The fix says so if it got none.
      ignore_errors: true # noqa: ignore-errors

    - &fix
      name: Fix
      ansible.builtin.import_role:
        name: kubeready.node.remediate
        tasks_from: fix
      vars:
        remediate_stage: roll

    - name: Delete that token
      kubeready.node.join_token:
        issuer: "{{ item }}"
        state: absent
      delegate_to: "{{ item }}"
      loop: "{{ query('kubeready.node.run_hosts', 'token_issuers') }}"
      throttle: 1

- name: Fix the control planes, one at a time
  hosts: "{{ query('kubeready.node.run_hosts', 'control_planes') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  serial: 1
  tasks:
    - name: Ask the others
      ansible.builtin.import_role:
        name: kubeready.node.remediate
        tasks_from: peers

    - *fix

- name: Report
  hosts: "{{ query('kubeready.node.run_hosts', 'selected') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tasks:
    - name: Report
      ansible.builtin.import_role:
        name: kubeready.node.audit
        tasks_from: report

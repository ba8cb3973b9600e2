---
# A gate that --tags skips, or that drops one host and lets the others go on, would install part of a cluster.
- name: Gate the install
  any_errors_fatal: true
  tags: always
  block:
    - name: Examine
      block:
        - name: Examine the node
          kubeready.node.preflight:
            stage: examine
          any_errors_fatal: false
          register: preflight_examination
      rescue:
        - name: Report why that failed
          kubeready.node.audit_failed:
            purpose: gate
          delegate_to: localhost
          vars:
            ansible_become: false
          register: preflight_examination

    - name: Judge it beside the others
      kubeready.node.preflight:
        stage: judge
      when: preflight_examination.examined | default(false)
      register: preflight_result

    - name: Wait for the others
      kubeready.node.preflight:
        stage: conclude
      delegate_to: "{{ 'localhost' if ansible_failed_task is defined else omit }}"
      vars:
        ansible_become: false

    - name: Report
      ansible.builtin.import_role:
        name: kubeready.node.audit
        tasks_from: report

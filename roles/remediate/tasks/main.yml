---
- name: Remediate
  block:
    - name: Fix
      ansible.builtin.import_tasks: fix.yml
      any_errors_fatal: false
  rescue:
    - name: Report why that failed
      kubeready.node.audit_failed:
        purpose: change
      delegate_to: localhost
      vars:
        ansible_become: false
      register: remediate_result

- name: Report
  ansible.builtin.import_role:
    name: kubeready.node.audit
    tasks_from: report

---
- name: Audit
  block:
    - name: Examine the node
      kubeready.node.readiness_info:
        report_unreachable: true
      any_errors_fatal: false
      register: audit_result
  rescue:
    - name: Report why that failed
      kubeready.node.audit_failed:
      delegate_to: localhost
      vars:
        ansible_become: false
      register: audit_result

- name: Report
  ansible.builtin.import_tasks: report.yml

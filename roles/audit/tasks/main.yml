---
- name: Examine the node
  kubeready.node.readiness_info:
    report_unreachable: true
  register: audit_result

- name: Report
  ansible.builtin.import_tasks: report.yml

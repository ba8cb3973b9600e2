---
- name: Examine the node
  kubeready.node.readiness_info:
    report_unreachable: true
  register: audit_result

- name: Summary
  kubeready.node.report:

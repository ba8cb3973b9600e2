---
- name: Summary
  kubeready.node.report:

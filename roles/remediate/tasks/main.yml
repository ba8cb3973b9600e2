---
- name: Fix
  ansible.builtin.import_tasks: fix.yml

- name: Report
  ansible.builtin.import_role:
    name: kubeready.node.audit
    tasks_from: report

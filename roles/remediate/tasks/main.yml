---
- name: Fix
  ansible.builtin.import_tasks: fix.yml

- name: Report
  ansible.builtin.import_tasks: report.yml

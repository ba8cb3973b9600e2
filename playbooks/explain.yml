---
- name: Explain a log
  hosts: localhost
  gather_facts: false
  become: false
  tasks:
    - name: Name the cause
      kubeready.node.explain_log:
        path: "{{ kubeready_log_file | default('') }}"
        report_dir: "{{ kubeready_report_dir | default('') }}"
      register: kubeready_explanation
      tags: [always]

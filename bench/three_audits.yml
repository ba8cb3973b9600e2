---
- name: Audit as often as a repair does
  hosts: all
  gather_facts: false
  tasks:
    - name: Audit
      kubeready.node.readiness_info:
      loop: [1, 2, 3]
      register: audits
      failed_when: audits.report.status != 'ready'

---
- name: Merge the reports of several runs
  hosts: "{{ query('kubeready.node.run_hosts', 'controller') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: On the controller # noqa: run-once[task]
      run_once: true
      delegate_to: localhost
      vars:
        ansible_become: false
      block:
        - name: Merge
          kubeready.node.merge_reports:
          register: kubeready_merged

      always:
        - name: Publish the counts
          ansible.builtin.set_stats:
            data:
              kubeready: "{{ kubeready_merged.counts }}"
            aggregate: false
          when: kubeready_merged.counts is defined

---
- name: Merge the reports of several runs
  hosts: localhost
  gather_facts: false
  become: false
  tags: always
  tasks:
    - name: Merge
      kubeready.node.merge_reports:
      register: kubeready_merged

    - name: Publish the counts
      ansible.builtin.set_stats:
        data:
          kubeready: "{{ kubeready_merged.counts }}"
        aggregate: false

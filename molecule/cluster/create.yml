---
- name: Create a cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the API server and three kubelets, each with a DNS loop
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, cluster.form]
      environment:
        PYTHONPATH: "{{ playbook_dir }}/..:{{ playbook_dir }}/../../tests/lab:{{ playbook_dir }}/../../tests/unit"
      changed_when: true

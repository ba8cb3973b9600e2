---
# These need no connection, but Ansible loads one all the same. That of a host that was rescued may not load.
- name: On the controller
  delegate_to: "{{ 'localhost' if ansible_failed_task is defined else omit }}"
  vars:
    ansible_become: false
  block:
    - name: Publish the counts # noqa: run-once[task]
      ansible.builtin.set_stats:
        data:
          kubeready: "{{ lookup('kubeready.node.run_counts') }}"
        aggregate: false
      run_once: true

    - name: Summary
      kubeready.node.report:

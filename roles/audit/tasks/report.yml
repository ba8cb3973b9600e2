---
# Delegation keeps the host's connection, which may not even load, out of tasks that need none.
- name: On the controller
  delegate_to: localhost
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

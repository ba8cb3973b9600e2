---
- name: Publish the counts # noqa: run-once[task]
  ansible.builtin.set_stats:
    data:
      kubeready: "{{ lookup('kubeready.node.run_counts') }}"
    aggregate: false
  run_once: true

- name: Summary
  kubeready.node.report:

---
- name: Summary # noqa: run-once[task]
  kubeready.node.report:
  run_once: true

- name: Fail where a blocker remains
  ansible.builtin.fail:
    msg: "{{ remediate_result.failure }}"
  when: remediate_result.failure is truthy

---
- name: Examine the node
  kubeready.node.readiness_info:
    report_unreachable: true
  register: audit_result

- name: Summary # noqa: run-once[task]
  kubeready.node.report:
  run_once: true

- name: Apply kubeready_fail_on
  ansible.builtin.fail:
    msg: "{{ audit_result.failure }}"
  when: audit_result.failure is truthy

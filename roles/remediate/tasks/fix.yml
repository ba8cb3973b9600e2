---
- name: Read the donor's containerd configuration
  kubeready.node.containerd_donor:
  delegate_to: "{{ kubeready_containerd_donor | default(inventory_hostname, true) }}"
  when: kubeready_containerd_donor | default('') is truthy
  register: remediate_donor
  ignore_unreachable: true
  no_log: true

- name: Fix and verify
  kubeready.node.repair:
    stage: "{{ remediate_stage | default('whole') }}"
    scope: "{{ remediate_scope | default([]) }}"
    donor: "{{ omit if remediate_donor is skipped else remediate_donor }}"
  register: remediate_result

---
- name: Find what the guests need
  kubeready.node.container_host:
    stage: survey
  register: container_host_survey

- name: Ask the other control planes
  ansible.builtin.import_role:
    name: kubeready.node.remediate
    tasks_from: peers

- name: Prepare their hypervisor
  kubeready.node.container_host:
    stage: prepare
  delegate_to: "{{ container_host_survey.hypervisor | default(inventory_hostname, true) }}"
  throttle: 1
  when: container_host_survey.hypervisor is truthy

- name: Verify
  kubeready.node.container_host:
    stage: verify
  register: container_host_result
  when: container_host_survey.hypervisor is truthy

- name: Report
  ansible.builtin.import_role:
    name: kubeready.node.audit
    tasks_from: report

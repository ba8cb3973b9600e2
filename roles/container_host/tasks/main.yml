---
- name: Survey
  block:
    - name: Find what the guests need
      kubeready.node.container_host:
        stage: survey
      any_errors_fatal: false
      register: container_host_survey
  rescue:
    - name: Report why that failed
      kubeready.node.audit_failed:
        purpose: change
      delegate_to: localhost
      vars:
        ansible_become: false
      register: container_host_survey

- name: Ask the other control planes
  ansible.builtin.import_role:
    name: kubeready.node.remediate
    tasks_from: peers
  when: container_host_survey.hypervisor is defined

- name: Prepare their hypervisor
  kubeready.node.container_host:
    stage: prepare
  delegate_to: "{{ container_host_survey.hypervisor | default(inventory_hostname, true) }}"
  throttle: 1
  when: container_host_survey.hypervisor | default('') is truthy

- name: Verify
  kubeready.node.container_host:
    stage: verify
  register: container_host_result
  when: container_host_survey.hypervisor | default('') is truthy

- name: Report
  ansible.builtin.import_role:
    name: kubeready.node.audit
    tasks_from: report

---
# A gate that --tags skips, or that drops one host and lets the others go on, would install part of a cluster.
- name: Gate the install
  any_errors_fatal: true
  tags: always
  block:
    - name: Examine the node
      kubeready.node.preflight:
        stage: examine
      register: preflight_examination

    - name: Judge it beside the others
      kubeready.node.preflight:
        stage: judge
      when: preflight_examination.examined
      register: preflight_result

    - name: Report
      ansible.builtin.import_role:
        name: kubeready.node.audit
        tasks_from: report

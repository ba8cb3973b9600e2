---
- name: Mark this control plane as having its turn
  kubeready.node.control_plane_claim:

- name: Ask the other control planes how they are
  kubeready.node.control_plane_health:
    peer: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ query('kubeready.node.run_hosts', 'peers') }}"
  # One that cannot be asked counts as unwell.
  ignore_errors: true # noqa: ignore-errors

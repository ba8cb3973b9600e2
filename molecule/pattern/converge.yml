---
- name: Remediate, with no consent words
  ansible.builtin.import_playbook: kubeready.node.remediate

---
- name: Judge the nodes that were saved in bundles
  hosts: "{{ query('kubeready.node.run_hosts', 'controller') }}"
  strategy: "{{ lookup('kubeready.node.run_strategy') }}"
  gather_facts: false
  tags: always
  tasks:
    - name: On the controller # noqa: run-once[task]
      run_once: true
      delegate_to: localhost
      vars:
        ansible_become: false
      block:
        - name: Replay
          kubeready.node.replay:
          register: kubeready_replayed

      always:
        - name: Publish the counts
          ansible.builtin.set_stats:
            data:
              kubeready: "{{ kubeready_replayed.counts }}"
            aggregate: false
          when: kubeready_replayed.counts is defined

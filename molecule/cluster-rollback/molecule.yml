---
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/../cluster/inventory/hosts.yml
  playbooks:
    create: ../cluster/create.yml
verifier:
  options:
    hosts: ssh://node
scenario:
  test_sequence:
    - create
    - verify ../cluster/fixed ../pattern/guard
    - verify ../cluster/rollback ../pattern/guard
    - destroy

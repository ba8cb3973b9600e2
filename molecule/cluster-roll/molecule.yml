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
    - verify ../cluster/lost ../pattern/guard
    - verify ../cluster/rolled ../pattern/guard
    - verify ../cluster/resumed ../pattern/guard
    - destroy

---
ansible:
  playbooks:
    create: create.yml
verifier:
  options:
    hosts: ssh://node
scenario:
  test_sequence:
    - create
    - verify plan ../pattern/guard
    - verify budget ../pattern/guard
    - verify canary ../pattern/guard
    - verify peers ../pattern/guard
    - verify guests ../pattern/guard
    - destroy

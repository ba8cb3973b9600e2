---
verifier:
  options:
    hosts: ssh://node
scenario:
  test_sequence:
    - create
    - verify ../pattern/healthy ../pattern/guard
    - verify intended_swap ../pattern/guard
    - side_effect ../pattern/create.yml
    - side_effect ../pattern/break.yml
    - verify ../pattern/broken ../pattern/guard
    - converge
    - verify ../pattern/repaired ../pattern/guard
    - idempotence
    - side_effect ../pattern/reboot.yml
    - verify ../pattern/rebooted ../pattern/guard
    - destroy

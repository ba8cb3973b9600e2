---
verifier:
  options:
    hosts: ssh://lxc-node
scenario:
  test_sequence:
    - create
    - verify ../pattern/healthy ../pattern/guard
    - side_effect ../pattern/break.yml
    - verify ../pattern/broken ../pattern/guard
    - converge
    - verify ../pattern/hypervisor ../pattern/guard
    - verify ../pattern/repaired ../pattern/guard
    - idempotence
    - side_effect ../pattern/reboot.yml
    - verify ../pattern/rebooted ../pattern/guard
    - side_effect deny_kmsg.yml
    - verify denied ../pattern/guard
    - destroy

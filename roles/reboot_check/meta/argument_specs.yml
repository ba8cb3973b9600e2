---
argument_specs:
  main:
    short_description: Fail for a node that would not come back from a reboot
    version_added: 1.1.0
    description:
      - Judges the node for the kernel that it will boot, and changes nothing. Put it between an upgrade and the reboot.
      - The host's entry of the report is in C(reboot_check_result.report).
      - Takes the variables of the role P(kubeready.node.audit#role), but heeds no target version and starts no pod.
    author: The kubeready.node maintainers
    options: {}

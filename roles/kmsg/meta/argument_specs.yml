---
argument_specs:
  main:
    short_description: Give the kubelet a /dev/kmsg that opens, also after a reboot
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(kmsg.*) alone.
    author: The kubeready.node maintainers
    options: {}

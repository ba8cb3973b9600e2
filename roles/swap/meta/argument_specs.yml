---
argument_specs:
  main:
    short_description: Turn swap off, and keep it off after a reboot
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(swap.*) alone.
    author: The kubeready.node maintainers
    options: {}

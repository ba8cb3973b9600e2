---
argument_specs:
  main:
    short_description: Load and persist the kernel modules that this node needs
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(modules.*) alone.
    author: The kubeready.node maintainers
    options: {}

---
argument_specs:
  main:
    short_description: Install conntrack where the Kubernetes version needs it
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(conntrack.*) alone.
    author: The kubeready.node maintainers
    options: {}

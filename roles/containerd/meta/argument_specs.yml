---
argument_specs:
  main:
    short_description: Have the container runtime serve CRI, now and at boot
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(runtime.*) alone.
    author: The kubeready.node maintainers
    options: {}

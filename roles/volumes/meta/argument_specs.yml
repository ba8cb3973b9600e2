---
argument_specs:
  main:
    short_description: Remove the metadata of orphaned volumes
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(volumes.*) alone.
    author: The kubeready.node maintainers
    options: {}

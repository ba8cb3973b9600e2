---
argument_specs:
  main:
    short_description: Clear removed flags and bad checkpoints, then start and enable the kubelet
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(kubelet.*) alone.
    author: The kubeready.node maintainers
    options: {}

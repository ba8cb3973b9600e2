---
argument_specs:
  main:
    short_description: Align the cgroup driver, and set the boot arguments that the kubelet needs
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(cgroup.*) alone.
    author: The kubeready.node maintainers
    options: {}

---
argument_specs:
  main:
    short_description: Set and persist the sysctls and inotify limits that this node needs
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(sysctl.*) and C(inotify.*) alone.
    author: The kubeready.node maintainers
    options: {}

---
argument_specs:
  main:
    short_description: Point the kubelet at a resolv.conf that does not make CoreDNS loop
    description:
      - The role C(kubeready.node.remediate), with its variables, for the findings C(dns.*) alone.
    author: The kubeready.node maintainers
    options: {}

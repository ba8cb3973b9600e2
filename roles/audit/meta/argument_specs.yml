---
argument_specs:
  main:
    short_description: Say why a kubelet will not start, and change nothing
    description:
      - Changes nothing. The host's entry of the report is in C(audit_result.report).
    author: The kubeready.node maintainers
    # Raw, since the collection reads each in every form that people pass, and has the better messages.
    options:
      kubeready_fail_on:
        description: V(never), V(blocker) or V(warning). By default, V(never) for an audit, else V(blocker).
        type: raw
      kubeready_target_version:
        description: Also judge for this Kubernetes version.
        type: raw
      kubeready_proxy_mode:
        description: V(iptables), V(ipvs), V(nftables) or V(none).
        type: raw
      kubeready_network_plugin:
        description: The CNI plugin, such as V(calico).
        type: raw
      kubeready_waivers:
        description: Findings that are accepted for a time, each with C(id), C(reason) and C(expires).
        type: raw
      kubeready_report_dir:
        description: The folder on the controller for the reports.
        type: raw
      kubeready_query:
        description: A JMESPath expression, whose answer is printed.
        type: raw
      kubeready_probe_timeout:
        description: Seconds for each round of probes. By default, 12.
        type: raw

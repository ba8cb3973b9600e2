---
argument_specs:
  main:
    short_description: Say why a kubelet will not start, and change nothing
    version_added: 1.0.0
    description:
      - Changes nothing. The host's entry of the report is in C(audit_result.report).
    author: The kubeready.node maintainers
    # Choices would refuse other letter cases, and a float an empty value.
    options:
      kubeready_fail_on:
        description: V(never), V(blocker), V(warning) or V(new). By default, V(never) for an audit, else V(blocker).
        type: str
      kubeready_target_version:
        description: Also judge for this Kubernetes version, such as V(1.35) or V(v1.35.2).
        type: str
      kubeready_proxy_mode:
        description: V(iptables), V(ipvs), V(nftables) or V(none).
        type: str
      kubeready_network_plugin:
        description: The CNI plugin, such as V(calico).
        type: str
      kubeready_waivers:
        description: Findings accepted for a time. A list, or its JSON, of items with C(id), C(reason) and C(expires).
        type: raw # A list would refuse {}, and JSON a YAML date.
      kubeready_report_dir:
        description: The folder on the controller for the reports.
        type: path
      kubeready_baseline:
        description: An earlier C(report.json) on the controller. The report then says what is new and what is gone.
        type: path
      kubeready_query:
        description: A JMESPath expression, whose answer is printed.
        type: str
      kubeready_trial:
        description: V(true) starts one throw-away pod, and removes it. That is the only change that an audit can make.
        type: str
      kubeready_trial_image:
        description: The image of that pod. By default, the runtime's pause image.
        type: str
      kubeready_kubeconfig:
        description: A kubeconfig on the controller, with which that pod is created through the API.
        type: path
      kubeready_probe_timeout:
        description: Seconds for each round of probes. By default, 12.
        type: str

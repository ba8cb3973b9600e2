---
argument_specs:
  main:
    short_description: Audit a node, fix what keeps its kubelet from working, and verify
    description:
      - Changes every host of the play, with no canary. The host's entry is in C(remediate_result.report).
      - Also takes the variables of the role C(kubeready.node.audit).
    author: The kubeready.node maintainers
    # Raw, since the collection reads each in every form that people pass, and has the better messages.
    options:
      kubeready_allow:
        description: Consent words, of V(restart), V(drain), V(kubelet_state), V(boot_args), V(reboot) and V(host_swap).
        type: raw
      kubeready_only:
        description: Finding ids or topics to fix.
        type: raw
      kubeready_skip:
        description: Finding ids or topics to leave.
        type: raw
      kubeready_containerd_donor:
        description: The inventory host whose containerd configuration may be copied, as a last resort.
        type: raw
      kubeready_kubeconfig:
        description: A kubeconfig on the controller, for the drain and the wait for Ready.
        type: raw
      kubeready_drain_timeout:
        description: Seconds for the evictions. By default, 300.
        type: raw
      kubeready_ready_timeout:
        description: Seconds for a node to be Ready after its fix. By default, 300.
        type: raw
      kubeready_delete_emptydir_data:
        description: Let the drain evict pods that have an C(emptyDir).
        type: raw

from __future__ import annotations

DOCUMENTATION = r"""
module: kubelet_config
short_description: Set kubelet settings in the place that wins
description:
  - Follows the kubelet's unit to the flag, drop-in or configuration file that decides each setting,
    and changes that one value. A setting that nothing sets is added to the file that C(--config) names.
  - Reads YAML and JSON. Comments, order, quotes and line ends stay, and parsing proves that nothing else changed.
  - Refuses files that belong to a package, and those that k3s, RKE2, k0s or MicroK8s generate.
  - C(kubeadm upgrade) and Kubespray write these files anew, so make the same change in their input.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.fix, kubeready.node.common.kubelet_restart]
options:
  settings:
    description: Top-level keys of KubeletConfiguration, each with a string, a number or a boolean.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Give pods the upstream servers of systemd-resolved
  kubeready.node.kubelet_config:
    settings:
      resolvConf: /run/systemd/resolve/resolv.conf
    restart: true
"""

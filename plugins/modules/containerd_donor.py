from __future__ import annotations

DOCUMENTATION = r"""
module: containerd_donor
short_description: Read a healthy node's containerd configuration, for the repair of another node
description:
  - Returns C(offer) if the node serves CRI and its configuration predates containerd's start, else C(reason).
  - The offer may hold registry passwords, so the task must set C(no_log).
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
"""

EXAMPLES = r"""
- name: Read the donor
  kubeready.node.containerd_donor:
  delegate_to: node-1
  register: donor
  no_log: true

- name: Repair containerd, from the donor if all else fails
  kubeready.node.containerd_config:
    donor: "{{ donor }}"
"""

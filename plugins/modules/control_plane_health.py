from __future__ import annotations

DOCUMENTATION = r"""
module: control_plane_health
short_description: Internal. Asks another control plane whether its API server, etcd and kubelet work
description:
  - The playbooks delegate it to each of the others before a control plane has its turn.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
options:
  peer:
    description: The inventory name of the host to which this task is delegated.
    type: str
    required: true
"""

from __future__ import annotations

DOCUMENTATION = r"""
module: container_host
short_description: Internal. One stage of the role container_host
description:
  - Asks each guest what it needs, prepares each hypervisor once for all its guests, or audits the guests again.
author: The kubeready.node maintainers
options:
  stage:
    description: The task of V(prepare) is delegated to the hypervisor.
    type: str
    choices: [survey, prepare, verify]
    required: true
"""

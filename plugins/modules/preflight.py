from __future__ import annotations

DOCUMENTATION = r"""
module: preflight
short_description: Internal. One stage of the role preflight
description:
  - Examines a node for an install, or judges it beside the other nodes.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
options:
  stage:
    description: Every host must be examined before any is judged.
    type: str
    choices: [examine, judge]
    required: true
"""

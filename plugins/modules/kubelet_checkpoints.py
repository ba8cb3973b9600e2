#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: kubelet_checkpoints
short_description: Set aside the checkpoints on which the kubelet would exit
version_added: 1.0.0
description:
  - Moves a checkpoint into the undo folder if it is corrupt, or fits the settings or the machine no longer.
    A sound one is never touched. The kubelet writes a new one as it starts.
  - Containers lose their claim to the CPUs, memory or devices that it recorded, so drain the node first if it has any.
  - A running kubelet would write the old content again, so there the module needs O(restart).
  - The role C(kubeready.node.kubelet) asks for consent first; this module does not.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.fix, kubeready.node.common.kubelet_restart]
options:
  files:
    description: The checkpoints to consider, in the kubelet's root folder. By default, all.
    type: list
    elements: str
    choices: [cpu_manager_state, memory_manager_state, allocated_pods_state, actuated_pods_state, dra_manager_state]
"""

EXAMPLES = r"""
- name: Let the kubelet start with its new CPU manager policy
  kubeready.node.kubelet_checkpoints:
    files: [cpu_manager_state]
    restart: true
"""

RETURN = r"""
changes:
  description: What it changed, or would change in check mode.
  returned: success
  type: list
  elements: str
left:
  description: What it could not or must not do, and why. The fault then counts as still there.
  returned: success
  type: list
  elements: str
notes:
  description: What else the operator should know.
  returned: success
  type: list
  elements: str
"""

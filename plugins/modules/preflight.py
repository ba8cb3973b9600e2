#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: preflight
short_description: Internal. One stage of the role preflight
version_added: 1.0.0
description:
  - Examines a node for an install, or judges it beside the other nodes.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
options:
  stage:
    description: Every host must be examined before any is judged, and judged before any goes on.
    type: str
    choices: [examine, judge, conclude]
    required: true
"""

RETURN = r"""
examined:
  description: Whether the host has been examined, and is yet to be judged.
  returned: unless O(stage=conclude)
  type: bool
report:
  description: This host's entry of the report, with C(preflight).
  returned: when RV(examined=false)
  type: dict
failure:
  description: Why the host fails the run, or null.
  returned: when RV(examined=false)
  type: str
"""

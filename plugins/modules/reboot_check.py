#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: reboot_check
short_description: Internal. The work of the role reboot_check
version_added: 1.1.0
description:
  - Audits the node and the kernel that it will boot. All that strikes at boot is a blocker.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
"""

RETURN = r"""
report:
  description: This host's entry of the report, as M(kubeready.node.readiness_info) describes it.
  returned: success
  type: dict
failure:
  description: Why the host fails, or null.
  returned: success
  type: str
"""

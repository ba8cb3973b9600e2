#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: collect
short_description: Internal. The work of the playbook collect
version_added: 1.1.0
description:
  - Audits the node, and writes its facts and the ends of its logs to C(kubeready_bundle_dir).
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
path:
  description: The bundle, on the controller.
  returned: when a module could run on the host
  type: str
"""

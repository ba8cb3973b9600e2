#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: replay
short_description: Internal. The work of the playbook replay
version_added: 1.1.0
description:
  - Judges the bundles in C(kubeready_bundle_dir), prints their summary, and writes the report.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
"""

RETURN = r"""
counts:
  description: The number of hosts with each status.
  returned: success
  type: dict
  sample: {blocked: 1, unknown: 0, unreachable: 0, ready: 2}
"""

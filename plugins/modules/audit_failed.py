#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: audit_failed
short_description: Internal. Reports a host on which Ansible could not run the audit
version_added: 1.1.0
description:
  - Belongs in a C(rescue), delegated to C(localhost). The host becomes C(unknown), with Ansible's error.
  - A wrong value of a variable fails again.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
options:
  purpose:
    description: Only an audit lets such a host pass by default.
    type: str
    choices: [audit, gate, change, rollback, reboot_check, collect]
    default: audit
"""

RETURN = r"""
report:
  description: This host's entry of the report.
  returned: success
  type: dict
failure:
  description: Why the host fails the run, or null.
  returned: success
  type: str
"""

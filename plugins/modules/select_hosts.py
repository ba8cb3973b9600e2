#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: select_hosts
short_description: Internal. Checks the playbooks' variables and chooses their hosts
version_added: 1.0.0
description:
  - Fails on a wrong variable, and when C(kubeready_hosts) matches no host. The playbook C(select_hosts) runs it.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
options:
  purpose:
    description:
      - To change nodes, what a drain needs is checked too. V(rollback) also adds the hosts' hypervisors.
      - A V(gate) runs under any C(--tags).
    type: str
    choices: [audit, gate, change, rollback, reboot_check, collect]
    default: audit
"""

RETURN = r"""
# Only the values that every module returns.
"""

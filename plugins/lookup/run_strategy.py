# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: run_strategy
short_description: Internal. The strategy of the playbooks' plays
version_added: 1.1.0
description:
  - The configured one, but linear in place of V(free) and V(host_pinned). Mitogen stays in use.
author: The kubeready.node maintainers
"""

RETURN = r"""
_list:
  description: One name.
  type: list
  elements: str
"""

from typing import Any

from ansible import constants
from ansible.plugins.lookup import LookupBase

from ..plugin_utils.ansible.strategy import in_step


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        return [in_step(constants.DEFAULT_STRATEGY)]  # type: ignore[attr-defined]

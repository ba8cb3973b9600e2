# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: run_hosts
short_description: Internal. The hosts that an earlier play of this run chose
version_added: 1.0.0
description:
  - Gives the playbooks their C(hosts). Groups would not do, as they keep members from an earlier import of a playbook.
author: The kubeready.node maintainers
options:
  _terms:
    description:
      - V(speakers) for the play that chooses, and V(controller) for one that reaches no node.
      - V(selected), V(ungrouped), V(workers), V(control_planes) or V(affected_guests).
      - For a host's loop, V(peers), V(token_candidates) or V(token_issuers).
    type: list
    elements: str
    required: true
"""

RETURN = r"""
_list:
  description: For a loop, inventory names. For a play, a pattern for each, or V(!all) where there are none.
  type: list
  elements: str
"""

from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..plugin_utils.ansible.action import store_of_this_run
from ..plugin_utils.ansible.command_line import why_tags_skip_us
from ..plugin_utils.ansible.hosts import speakers
from ..plugin_utils.ansible.private import Plugin
from ..plugin_utils.fleet.roll import Roll
from ..plugin_utils.fleet.selection import Selection
from ..plugin_utils.fleet.tokens import Tokens
from ..plugin_utils.fleet.visits.plan import hosts_of_play
from ..plugin_utils.model.patterns import exactly


class LookupModule(Plugin, LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        store = store_of_this_run()
        if terms[0] == "peers":
            return Roll(store).peers_to_ask(str(variables["inventory_hostname"]))
        if terms[0] in ("token_candidates", "token_issuers"):
            tokens = Tokens(store, str(variables["inventory_hostname"]))
            return tokens.candidates() if terms[0] == "token_candidates" else tokens.issuers()
        if reason := why_tags_skip_us():
            raise AnsibleError(reason)
        if terms[0] == "speakers":
            Selection(store).begin(list(map(str, variables["ansible_play_hosts_all"])))
            hosts = speakers(self, variables) or ["localhost"]
        elif terms[0] == "controller":
            # Under --limit, localhost matches nothing.
            hosts = ("ansible_limit" in variables and speakers(self, variables)) or ["localhost"]
        else:
            hosts = hosts_of_play(store, terms[0])
        # An empty list is an error to Ansible, and an unknown name a warning.
        return [exactly(str(host)) for host in hosts] or ["!all"]

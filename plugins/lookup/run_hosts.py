from __future__ import annotations

DOCUMENTATION = r"""
name: run_hosts
short_description: Internal. The hosts that an earlier play of this run chose
description:
  - Gives the playbooks their C(hosts). Groups would not do, as they keep members from an earlier import of a playbook.
author: The kubeready.node maintainers
options:
  _terms:
    description: V(selected), V(ungrouped), V(workers) or V(control_planes).
    required: true
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils.run_store import RunStore


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        store = RunStore.of_this_run()
        hosts = store.get("hosts", terms[0])
        if hosts is None:
            queue = store.all("queue")
            hosts = [host for host in store.get("hosts", "selected") or [] if queue.get(host) == terms[0]]
        # An empty list is an error to Ansible, and an unknown name a warning.
        return hosts or ["!all"]

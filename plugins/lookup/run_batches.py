from __future__ import annotations

DOCUMENTATION = r"""
name: run_batches
short_description: Internal. The sizes of this run's batches
description:
  - Gives the playbooks their C(serial), which cannot see the inventory's variables.
author: The kubeready.node maintainers
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils.rolling.roll import Roll
from ..plugin_utils.run_store import RunStore


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[int]:
        return Roll(RunStore.of_this_run()).batches

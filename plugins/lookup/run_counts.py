from __future__ import annotations

DOCUMENTATION = r"""
name: run_counts
short_description: Internal. How many hosts of this run have each status
description:
  - Counts each host once, as it was last seen.
author: The kubeready.node maintainers
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils.report.collected import Collected
from ..plugin_utils.report.outlook import counts
from ..plugin_utils.run_store import RunStore


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[dict[str, int]]:
        return [counts(Collected(RunStore.of_this_run()).whole_run())]

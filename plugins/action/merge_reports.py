"""Makes one report of several, on the controller."""

from __future__ import annotations

from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.ansible.private import OnController
from ..plugin_utils.ansible.stored import conclude
from ..plugin_utils.model.errors import BadInput
from ..plugin_utils.node.procedure import ModuleResult
from ..plugin_utils.report.merge import merge_files


class ActionModule(OnController, NodeAction):
    def perform(self) -> ModuleResult:
        given = self.variable("kubeready_reports")
        if not given:
            raise BadInput("name the reports to merge, as in -e kubeready_reports='slices/*/report.json'")
        entries = merge_files(
            str(each).strip() for each in (given if isinstance(given, list) else str(given).split(","))
        )
        return conclude(self, entries)

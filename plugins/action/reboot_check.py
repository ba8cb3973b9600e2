"""Judges whether one host would come back from a reboot."""

from __future__ import annotations

from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.fleet.reboot_check import report_reboot_check
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(NodeAction):
    def perform(self) -> ModuleResult:
        return report_reboot_check(self.task())

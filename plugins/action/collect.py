"""Audits one host, and saves its bundle on the controller."""

from __future__ import annotations

from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.fleet.bundles.collect import collect
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(NodeAction):
    def perform(self) -> ModuleResult:
        return collect(self.task())

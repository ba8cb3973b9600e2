"""Marks a control plane before the others are asked, so that of two runs at least one sees the other."""

from __future__ import annotations

from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.fleet.marks import Mark
from ..plugin_utils.fleet.roll import Roll
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(NodeAction):
    def perform(self) -> ModuleResult:
        roll = Roll(self.store)
        if roll.peers_to_ask(self.host_name):
            roll.forget_ailments()
            Mark(self.task()).set()
        return {"changed": False}

"""Judges bundles, on the controller."""

from __future__ import annotations

from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.ansible.private import OnController
from ..plugin_utils.ansible.stored import conclude
from ..plugin_utils.fleet.bundles.replay import replay
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(OnController, NodeAction):
    def perform(self) -> ModuleResult:
        return conclude(self, replay(self.options()))

"""Undoes a run on one host."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.ansible import terminal
from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.fleet.visits.undoing import RollbackVisit, Undoing, recheck
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(NodeAction):
    ARGUMENTS: ClassVar[dict[str, Any]] = {
        "stage": {"type": "str", "choices": ["triage", "confirm", "roll", "recheck"], "required": True}
    }

    def perform(self) -> ModuleResult:
        stage = self.arguments["stage"]
        if stage in ("triage", "roll"):
            return RollbackVisit(self.task(), stage).perform()
        if stage == "recheck":
            recheck(self.task())
        elif warning := Undoing(self.store).confirm(str(self.variable("kubeready_run_id") or "").strip() or None):
            terminal.warn(warning)
        return {"changed": False}

"""The `rescue` of each task that examines a host."""

from __future__ import annotations

from ..plugin_utils.ansible.action import PURPOSE_ARGUMENT, NodeAction
from ..plugin_utils.ansible.private import OnController
from ..plugin_utils.fleet.collected import Collected
from ..plugin_utils.model.errors import Refused
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(OnController, NodeAction):
    ARGUMENTS = PURPOSE_ARGUMENT

    def perform(self) -> ModuleResult:
        collected, failed = Collected(self.store), self.variables.get("ansible_failed_result")
        if not failed:
            raise Refused("stopped by another host's failure, under any_errors_fatal")
        entry, failure = self.unexamined(self.host_name, str(failed.get("msg")), self.arguments["purpose"])
        collected.add(self.host_name, entry, failure)
        if collected.wrong_input.get():
            raise Refused("stopped by the wrong value above")
        return {"changed": False, "report": entry, "failure": failure}

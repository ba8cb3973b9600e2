"""The first task of each playbook: checks the input once, and chooses the hosts."""

from __future__ import annotations

from ..plugin_utils.ansible.action import PURPOSE_ARGUMENT, NodeAction
from ..plugin_utils.ansible.command_line import refuse_tags
from ..plugin_utils.ansible.hosts import inventory_of, is_choice
from ..plugin_utils.ansible.private import OnController
from ..plugin_utils.ansible.terminal import warn
from ..plugin_utils.fleet.collected import Collected
from ..plugin_utils.fleet.selection import Selection
from ..plugin_utils.fleet.visits.plan import plan_run
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(OnController, NodeAction):
    ARGUMENTS = PURPOSE_ARGUMENT

    def perform(self) -> ModuleResult:
        purpose = self.arguments["purpose"]
        if purpose != "gate":
            refuse_tags()
        within_limit = Selection(self.store).within_limit.read()
        inventory = inventory_of(self, self.variables["groups"], within_limit, self.variables_of)
        is_named = is_choice(self.variable("kubeready_hosts"), self.variables.get("ansible_limit"))
        for host, reason in plan_run(self.task(), inventory, purpose, is_named).items():
            warn(f"{host} is left out: {reason}")
            Collected(self.store).add_absent(host, *self.unexamined(host, reason, purpose))
        return {"changed": False}

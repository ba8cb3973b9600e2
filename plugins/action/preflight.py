"""The stages of the role `preflight`. No task fails for a finding: the report comes first."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.ansible.private import command_line_option
from ..plugin_utils.ansible.strategy import in_step
from ..plugin_utils.fleet.collected import Collected
from ..plugin_utils.fleet.installers.barrier import Barrier
from ..plugin_utils.fleet.installers.stages import Preflight
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(NodeAction):
    ARGUMENTS: ClassVar[dict[str, Any]] = {
        "stage": {"type": "str", "choices": ["examine", "judge", "conclude"], "required": True}
    }

    def perform(self) -> ModuleResult:
        if self.arguments["stage"] == "examine":
            return Preflight(self.task()).examine()
        if self.arguments["stage"] == "judge":
            self._wait_until_all_are("examined")
            return Preflight(self.task()).judge(self.variables["groups"])
        self.report_dropouts("gate")
        self._wait_until_all_are("judged")
        # Such a strategy also ignores any_errors_fatal.
        if self._runs_free:
            Collected(self.store).share_failure(self.host_name, self.variables["ansible_play_hosts_all"])
        return {"changed": False}

    @property
    def _runs_free(self) -> bool:
        return in_step(self.strategy) != self.strategy

    def _wait_until_all_are(self, point: Literal["examined", "judged"]) -> None:
        if self._runs_free:
            barrier = Barrier(
                self.store, self.play_id, self.variables["ansible_play_batch"], command_line_option("forks")
            )
            barrier.wait(self.host_name, point)

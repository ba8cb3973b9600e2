"""Prints the summary and writes the report, and only then fails the hosts that must fail."""

from __future__ import annotations

from ..plugin_utils.ansible import terminal
from ..plugin_utils.ansible.action import NodeAction
from ..plugin_utils.ansible.private import OnController
from ..plugin_utils.fleet.collected import Collected
from ..plugin_utils.node.procedure import ModuleResult
from ..plugin_utils.report.files import report_directory


class ActionModule(OnController, NodeAction):
    def perform(self) -> ModuleResult:
        collected, failure_of_absent = Collected(self.store), None
        # The first host to get here speaks for its batch. With run_once, a `when` that skips one host would skip all.
        with self.store.exclusive():
            if collected.is_unshown(self.host_name):
                self.report_dropouts("audit")
                shown = collected.take_unshown(self.variables["ansible_play_batch"])
                terminal.show(shown)
                failure_of_absent = collected.failure_of_absent(shown)
            # A host that cannot read these variables fails here, and the next one writes the report.
            if collected.is_unpublished.get():
                directory = report_directory(self.variable("kubeready_report_dir"))
                query = self.variable("kubeready_query")
                collected.is_unpublished.clear()
                if directory or query:
                    terminal.publish(collected.whole_run(), directory, query)
        failure = collected.failure(self.host_name) or failure_of_absent
        return {"changed": False, "failed": True, "msg": failure, "is_verdict": True} if failure else {"changed": False}

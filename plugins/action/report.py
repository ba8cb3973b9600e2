"""Prints the summary and writes the report, and only then fails the hosts that must fail."""

from __future__ import annotations

from ansible.utils.display import Display

from ..plugin_utils.action import NodeAction
from ..plugin_utils.errors import Refused
from ..plugin_utils.report import summary
from ..plugin_utils.report.collected import Collected
from ..plugin_utils.report.entry import Entry
from ..plugin_utils.report.files import report_directory, write_report
from ..plugin_utils.session import ModuleResult

_COLORS = {"blocked": "red", "unknown": "yellow", "unreachable": "bright red", "ready": "green"}


class ActionModule(NodeAction):
    _requires_connection = False

    def perform(self) -> ModuleResult:
        collected = Collected(self.store)
        # The first host to get here speaks for its batch. With run_once, a `when` that skips one host would skip all.
        with self.store.exclusive():
            if collected.is_unshown(self.host_name):
                _show(collected.take_unshown(self.variables["ansible_play_batch"]))
                self._write(collected)
        failure = collected.failure(self.host_name)
        return {"changed": False, "failed": True, "msg": failure} if failure else {"changed": False}

    def _write(self, collected: Collected) -> None:
        if directory := report_directory(self.variable("kubeready_report_dir")):
            try:
                Display().display(f"Report: {write_report(directory, collected.whole_run())}")
            except OSError as error:
                raise Refused(f"cannot write the report to {directory}: {error.strerror}") from None


def _show(batch: dict[str, Entry]) -> None:
    display = Display()
    for status, (headline, *details) in summary.blocks(batch):
        display.display(headline, color=_COLORS[status])
        display.display("".join(f"{line}\n" for line in details) + "\n")
    display.display(summary.totals(batch))
    if advice := summary.next_step(batch):
        display.display(advice)

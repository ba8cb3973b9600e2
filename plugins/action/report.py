"""Prints the summary and writes the report. Run it once, after the hosts were audited."""

from __future__ import annotations

from ansible.utils.display import Display

from ..plugin_utils.action import NodeAction
from ..plugin_utils.errors import Refused
from ..plugin_utils.report import summary
from ..plugin_utils.report.files import report_directory, write_report
from ..plugin_utils.session import ModuleResult

_COLORS = {"blocked": "red", "unknown": "yellow", "unreachable": "bright red", "ready": "green"}


class ActionModule(NodeAction):
    _requires_connection = False

    def perform(self) -> ModuleResult:
        # The file takes every host of the run so far; under `serial`, the screen takes this batch.
        entries = self.store.all("entries")
        batch = {host: entries[host] for host in self.variables["ansible_play_batch"] if host in entries}
        display = Display()
        for status, (headline, *details) in summary.blocks(batch):
            display.display(headline, color=_COLORS[status])
            display.display("".join(f"{line}\n" for line in details) + "\n")
        display.display(summary.totals(batch))
        if advice := summary.next_step(batch):
            display.display(advice)
        if directory := report_directory(self.variable("kubeready_report_dir")):
            try:
                display.display(f"Report: {write_report(directory, entries)}")
            except OSError as error:
                raise Refused(f"cannot write the report to {directory}: {error.strerror}") from None
        return {"changed": False}

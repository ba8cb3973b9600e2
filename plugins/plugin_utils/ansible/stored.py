"""The end of the playbooks that reach no node, and work on what was stored."""

from __future__ import annotations

from collections.abc import Mapping

from ..fleet.collected import Collected
from ..node.procedure import ModuleResult
from ..report.baseline import compared
from ..report.entry import Entry
from ..report.files import report_directory
from ..report.gate import entry_failure
from ..report.outlook import counts
from . import terminal
from .action import NodeAction


def conclude(action: NodeAction, entries: Mapping[str, Entry]) -> ModuleResult:
    """Show and write the report, and only then fail if one of its hosts does."""
    options = action.options()
    entries = compared(entries, options.baseline)
    Collected(action.store).stored.put(entries)
    terminal.show(entries)
    terminal.publish(
        entries, report_directory(action.variable("kubeready_report_dir")), action.variable("kubeready_query")
    )
    result = {"changed": False, "counts": counts(entries)}
    for host, entry in entries.items():
        if failure := entry_failure(entry, options.fail_on or "never"):
            return {**result, "failed": True, "is_verdict": True, "msg": f"{host}: {failure}"}
    return result

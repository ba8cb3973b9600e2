"""Hosts on which Ansible could not run our task, mostly for a variable that it cannot read. None may vanish."""

from __future__ import annotations

from typing import Literal

from ...module_utils.host.scrub import scrub
from ..engine.judge import cannot_audit
from ..model.intent import Intent
from ..node.access import TaskFailed
from ..node.node import Node
from ..report.entry import Entry, audit_entry

Purpose = Literal["audit", "gate", "change", "rollback", "reboot_check", "collect"]
_LONGEST_REASON = 400


def unexamined(reason: str, purpose: Purpose, fail_on: str | None, intent: Intent) -> tuple[Entry, str | None]:
    """Return its entry, and why it fails the run."""
    error = TaskFailed(scrub(" ".join(reason.split()))[:_LONGEST_REASON])
    entry = audit_entry(cannot_audit(error), Node.unseen(intent))
    passes = fail_on == "never" or (fail_on is None and purpose == "audit")
    if purpose == "gate":
        entry["preflight"] = "go" if passes else "stop"
    elif purpose == "reboot_check":
        entry["reboot_check"] = "stop"
    return entry, None if passes else f"{error.finding.id}: {error}"

"""One look at a host, which changes nothing."""

from __future__ import annotations

from ..engine.judge import Verdict, cannot_audit, judge
from ..engine.session import Session
from ..model.errors import Unreachable
from ..node.access import CannotAudit
from ..node.node import Node
from ..node.procedure import ModuleResult
from ..report.entry import Entry, audit_entry, unreachable_entry
from .task import Task
from .trial import with_trial


def audit(session: Session, tries_pod: bool = False) -> tuple[Verdict, Entry]:
    """Raises Unreachable."""
    try:
        facts = session.facts()
        node = Node(with_trial(session, facts) if tries_pod else facts, session.options.intent)
    except CannotAudit as error:
        verdict = cannot_audit(error)
        return verdict, audit_entry(verdict, Node.unseen(session.intent))
    verdict = judge(node.facts, node.intent)
    return verdict, audit_entry(verdict, node)


def report_audit(task: Task, reports_unreachable: bool) -> ModuleResult:
    try:
        _, entry = audit(task.session, task.session.options.trial)
    except Unreachable as error:
        if not reports_unreachable:
            raise
        entry = unreachable_entry(str(error))
    return task.report_look(entry)

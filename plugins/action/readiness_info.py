"""Audits one host."""

from __future__ import annotations

from ..plugin_utils.action import INTENT_ARGUMENTS, NodeAction
from ..plugin_utils.audit import audit
from ..plugin_utils.errors import Unreachable
from ..plugin_utils.judge import Verdict
from ..plugin_utils.report.collected import Collected
from ..plugin_utils.report.entry import unreachable_entry
from ..plugin_utils.report.gate import failure
from ..plugin_utils.session import ModuleResult


class ActionModule(NodeAction):
    ARGUMENTS = INTENT_ARGUMENTS | {"report_unreachable": {"type": "bool", "default": False}}

    def perform(self) -> ModuleResult:
        session = self.session()
        verdict: Verdict | None
        try:
            verdict, entry = audit(session)
        except Unreachable as error:
            if not self.arguments["report_unreachable"]:
                raise
            verdict, entry = None, unreachable_entry(str(error))
        reason = failure(verdict, session.options.fail_on or "never")
        Collected(self.store).add(self.host_name, entry, reason)
        return {"changed": False, "report": entry, "failure": reason}

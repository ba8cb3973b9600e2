"""Audits, fixes and verifies one host. It fails no task for a finding: the report comes first."""

from __future__ import annotations

import time
from typing import Any, ClassVar

from ..plugin_utils.action import NodeAction
from ..plugin_utils.catalog import RULES
from ..plugin_utils.errors import CannotAudit, Unreachable
from ..plugin_utils.fixes.last_good import keep_last_good
from ..plugin_utils.hosts import is_control_plane
from ..plugin_utils.judge import Verdict, cannot_audit, judge
from ..plugin_utils.node import Facts, Node
from ..plugin_utils.options import finding_ids
from ..plugin_utils.repair import Repair, has_work, repair
from ..plugin_utils.report.collected import Collected
from ..plugin_utils.report.entry import Entry, audit_entry, remediation, unreachable_entry
from ..plugin_utils.report.files import report_directory
from ..plugin_utils.report.gate import failure
from ..plugin_utils.session import ModuleResult, Session

# Facts from triage serve the first hosts of the roll. Later ones are audited again when their turn comes.
_FRESH_SECONDS = 20
_NOT_ROOT = "root is needed to change a node: run with --become"
_NOT_A_NODE = "it has no kubelet and is in no Kubespray node group; choose it with kubeready_hosts or --limit"


class ActionModule(NodeAction):
    ARGUMENTS: ClassVar[dict[str, Any]] = {
        "stage": {"type": "str", "choices": ["whole", "triage", "roll"], "default": "whole"},
        "scope": {"type": "list", "elements": "str", "default": []},
        "donor": {"type": "dict"},
    }

    def perform(self) -> ModuleResult:
        self.scope = finding_ids("scope", self.arguments["scope"]) or frozenset(RULES)
        session = self.session().within(self.scope)
        self.fail_on = session.options.fail_on or "blocker"
        report_directory(self.variable("kubeready_report_dir"))
        try:
            facts = self._facts(session)
        except CannotAudit as error:
            verdict = cannot_audit(error.finding_id, str(error))
            return self._result(audit_entry(verdict), verdict)
        except Unreachable as error:
            return self._result(unreachable_entry(str(error)), None)
        verdict = judge(facts, session.options.intent)
        return self._work_on(session, Repair(facts, verdict, verdict))

    def _facts(self, session: Session) -> Facts:
        saved = self.store.get("triage", self.host_name) if self.arguments["stage"] == "roll" else None
        if saved and (time.time() - saved["time"] < _FRESH_SECONDS or self._halted()):
            return Facts(sections=saved["sections"], unknown=saved["unknown"])
        return session.facts()

    def _work_on(self, session: Session, record: Repair) -> ModuleResult:
        withheld, lost = self._withheld(Node(record.facts, session.options.intent)), None
        if withheld is None and self.arguments["stage"] == "triage" and has_work(record.before, session.options):
            self._enqueue(record.facts)
        elif withheld is None:
            try:
                repair(session, record)
                if not session.check_mode and "runtime.config_invalid" in self.scope:
                    keep_last_good(session, record.facts)
            except (Unreachable, CannotAudit) as error:
                lost = str(error)
                record.errors.append(f"connection: the host was lost during the fix; audit it again: {lost}")
        if record.made_worse and not session.check_mode:
            record.errors.append(f"verification: the node ended worse than it began, with {record.after.cause}")
        if record.errors and not session.check_mode and self.arguments["stage"] == "roll":
            self.store.put_first("halt", "at", self.host_name)

        # In check mode the entry shows the node as it is, and the gate judges what the plan would leave.
        shown = record.before if session.check_mode else record.after
        entry = unreachable_entry(lost) if lost else audit_entry(shown, Node(record.facts, session.options.intent))
        entry["remediation"] = remediation(record, session.run_id, session.check_mode, withheld)
        reason = next(iter(record.errors), None if withheld == _NOT_A_NODE else withheld)
        result = self._result(entry, record.after, reason)
        if self._task.diff:
            result["diff"] = {"prepared": "".join(record.diffs)}
        return {**result, "changed": bool(record.changes)}

    def _withheld(self, node: Node) -> str | None:
        """Say why this host must not be touched."""
        sections = node.facts["sections"]
        if "system" not in sections or "kubelet" not in sections:
            return "its audit did not get far enough to fix anything safely"
        if not node.system["is_root"]:
            return _NOT_ROOT
        if self.arguments["stage"] == "whole":
            return None
        is_node = node.kubelet["state"] != "absent" or node.intent.in_kubespray_groups
        if not is_node and not self.store.get("hosts", "chosen"):
            return _NOT_A_NODE
        return f"not reached: the run stopped at {halted}" if (halted := self._halted()) else None

    def _halted(self) -> str | None:
        halted: str | None = self.store.get("halt", "at")
        return halted

    def _enqueue(self, facts: Facts) -> None:
        is_last = is_control_plane(self.variables.get("group_names", [])) or Node(facts).system["is_control_plane"]
        queue = "control_planes" if is_last else "workers"
        self.store.put("triage", self.host_name, {**facts, "time": time.time()})
        self.store.put("queue", self.host_name, queue)

    def _result(self, entry: Entry, verdict: Verdict | None, error: str | None = None) -> ModuleResult:
        reason = error or failure(verdict, self.fail_on, self.scope)
        Collected(self.store).add(self.host_name, entry, reason)
        return {"changed": False, "report": entry, "failure": reason}

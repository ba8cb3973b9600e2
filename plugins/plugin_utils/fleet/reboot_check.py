"""Would this node come back from a reboot? An audit in which all that strikes at boot is a blocker."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..engine.catalog import REBOOT_CHECKS
from ..engine.gather import gather_facts
from ..engine.judge import Verdict, cannot_audit, judge, run_checks
from ..engine.waivers import with_waiver
from ..model.errors import Unreachable
from ..model.findings import Finding
from ..model.rule import Stage
from ..node.access import CannotAudit
from ..node.node import KUBELET, SYSTEM, Node
from ..node.procedure import ModuleResult
from ..node.restarts import forbids_reboot
from ..report.entry import Entry, audit_entry, unreachable_entry
from ..report.gate import entry_failure
from ..topics.boot.check import KERNEL
from .task import Task


def report_reboot_check(task: Task) -> ModuleResult:
    intent = replace(task.session.intent, target=None)
    try:
        entry = reboot_entry(Node(task.session.ask(partial(gather_facts, further=REBOOT_CHECKS)), intent))
    except CannotAudit as error:
        entry = audit_entry(cannot_audit(error), Node.unseen(intent))
    except Unreachable as error:
        entry = unreachable_entry(str(error))
    entry["reboot_check"] = "go" if entry["status"] == "ready" else "stop"
    return task.report(entry, entry_failure(entry, task.session.options.fail_on or "blocker"))


def reboot_entry(node: Node) -> Entry:
    audit = judge(node.facts, node.intent)
    own, checked = run_checks(node, REBOOT_CHECKS)
    if _is_no_node(node):
        audit = Verdict([finding for finding in audit.findings if finding.rule.stage is Stage.ACCESS], [], None)
    findings = [
        *(replace(each, severity="blocker", waived=None) if _strikes(each, node) else each for each in audit.findings),
        *(with_waiver(finding, node.intent.waivers) for finding in own),
    ]
    entry = audit_entry(Verdict.of(findings, {*audit.passed, *checked}, audit.cause), node)
    if node.has(KERNEL):
        entry["node"]["next_kernel"] = node.section(KERNEL)["release"]
    return entry


def _is_no_node(node: Node) -> bool:
    """A patching play also meets machines that are none, whose swap is their own affair."""
    if not node.has(KUBELET) or not node.has(SYSTEM):
        return False
    return node.kubelet["state"] == "absent" and not node.is_in_service and not node.system["is_control_plane"]


def _strikes(finding: Finding, node: Node) -> bool:
    """No waiver helps a kubelet to start. One that starts, and then runs no pod, has not come back either."""
    if finding.severity != "warning" or not node.has(KUBELET):
        return False
    spoils_pods = Stage.KUBELET_UP < finding.rule.stage <= Stage.SYMPTOMS and tuple(finding.when) == ("next_boot",)
    return forbids_reboot(finding, node) or (spoils_pods and not finding.waived)

"""One host's entry in the report."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from itertools import groupby
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, get_args

from ...module_utils.host.scrub import scrub
from ..engine.judge import Status, Verdict
from ..engine.repair import Repair
from ..model.account import Step
from ..model.errors import Undecidable
from ..model.findings import Finding, Moment, Severity, Waiver
from ..model.kubespray import INTENT_DEFAULTS
from ..model.version import Version
from ..node.commands import Spelled
from ..node.liveness import CHANGES, node_object
from ..node.node import Node
from .changes import RecentChange, recent_changes
from .commands import commands_for
from .profile import certificates_of, profile_of
from .proof import Proof, proof_of

T = TypeVar("T")


class FixEntry(TypedDict):
    where: str
    needs: list[str]
    text: str
    commands: NotRequired[list[Spelled]]


class FindingEntry(TypedDict):
    id: str
    severity: str
    when: list[str]
    summary: str
    evidence: list[str]
    fix: FixEntry
    installer: NotRequired[str]
    waived: NotRequired[Waiver]


class Remediation(TypedDict):
    run_id: str
    check_mode: bool
    cause_before: str | None
    fixed: list[str]
    """In check mode, what the plan would fix."""
    changes: list[str]
    plan: NotRequired[list[Step]]
    """Each change with its impact and consent, and those that lack the consent."""
    undone: NotRequired[str | None]
    left: dict[str, list[str]]
    notes: list[str]
    errors: list[str]
    withheld: str | None
    """Why the host was not touched at all."""
    proved_by: NotRequired[list[str]]


class SinceBaseline(TypedDict):
    status: Status | None
    audited_at: str | None
    """These two are the baseline's."""
    new: list[str]
    gone: list[str]


class Difference(TypedDict):
    what: str
    here: str
    peers: str
    agreeing: int
    of: int


class Entry(TypedDict):
    status: Status
    cause: str | None
    passed: list[str]
    findings: list[FindingEntry]
    proof: NotRequired[Proof]
    recent_changes: NotRequired[list[RecentChange]]
    node: NotRequired[dict[str, Any]]
    intent: NotRequired[dict[str, Any]]
    error: NotRequired[str]
    audited_at: NotRequired[str]
    preflight: NotRequired[Literal["go", "stop"]]
    reboot_check: NotRequired[Literal["go", "stop"]]
    remediation: NotRequired[Remediation]
    profile: NotRequired[dict[str, dict[str, str]]]
    certificates: NotRequired[dict[str, str]]
    differences: NotRequired[list[Difference]]
    baseline: NotRequired[SinceBaseline]


def audit_entry(verdict: Verdict, node: Node) -> Entry:
    by_id = groupby(verdict.findings, key=lambda finding: finding.id)
    findings = [_merged(list(parts), verdict, node) for _, parts in by_id]
    findings.sort(key=lambda entry: (entry["id"] != verdict.cause, get_args(Severity).index(entry["severity"])))
    entry = Entry(status=verdict.status, cause=verdict.cause, passed=verdict.passed, findings=findings)
    if node.facts["sections"] or node.facts["unknown"]:
        entry["node"], entry["intent"] = _description(node), _intent(node)
        entry["profile"], entry["certificates"] = profile_of(node), certificates_of(node)
        entry["proof"] = proof_of(node, verdict.findings)
        if verdict.cause and node.has(CHANGES):
            entry["recent_changes"] = recent_changes(node, verdict.findings)
    return entry


def unreachable_entry(error: str) -> Entry:
    return Entry(status="unreachable", cause=None, passed=[], findings=[], error=scrub(error))


def remediation(record: Repair, run_id: str, check_mode: bool, withheld: str | None = None) -> Remediation:
    remaining = {finding.id for finding in record.after.findings if finding.severity != "info"}
    faults = _unique(finding.id for finding in record.before.findings if finding.severity in ("blocker", "warning"))
    is_repair = record.changes and not record.undone
    return Remediation(
        run_id=run_id,
        check_mode=check_mode,
        cause_before=record.before.cause,
        fixed=[finding_id for finding_id in faults if finding_id not in remaining] if is_repair else [],
        changes=record.changes,
        plan=record.steps,
        undone=record.undone,
        left={finding_id: reasons for finding_id, reasons in record.left.items() if finding_id in remaining},
        notes=_unique(record.notes),
        errors=[*record.errors, *(f"refused: {reason}" for reason in record.refusals)],
        withheld=withheld,
        proved_by=record.proved_by,
    )


def combined(earlier: Remediation, later: Remediation) -> Remediation:
    """Tell two repairs of one host as one. A plan and a real repair do not add up."""
    if earlier["check_mode"] != later["check_mode"]:
        return earlier if later["check_mode"] else later
    return {
        **later,
        "cause_before": earlier["cause_before"],
        "fixed": _unique([*earlier["fixed"], *later["fixed"]]),
        "changes": [*earlier["changes"], *later["changes"]],
        "plan": [*(step for step in earlier.get("plan", []) if step["allowed"]), *later.get("plan", [])],
        "notes": _unique([*earlier["notes"], *later["notes"]]),
        "errors": [*earlier["errors"], *later["errors"]],
    }


def _merged(parts: list[Finding], verdict: Verdict, node: Node) -> FindingEntry:
    """The gravest part speaks for the finding. The others add to its evidence and its fix."""
    parts.sort(
        key=lambda part: (get_args(Severity).index(part.severity), part.installer == "fixes", "now" not in part.when)
    )
    first = parts[0]
    evidence = [*first.evidence, *(line for part in parts[1:] for line in (part.summary, *part.evidence))]
    needs = [word for part in parts for word in part.fix.needs]
    entry = FindingEntry(
        id=first.id,
        severity=first.severity,
        when=[moment for moment in get_args(Moment) if any(moment in part.when for part in parts)],
        summary=scrub(first.summary),
        evidence=_unique(scrub(line) for line in evidence if line != first.summary),
        fix=FixEntry(
            where="node" if any(part.fix.where == "node" and part.blocks_now for part in parts) else first.fix.where,
            needs=_unique(needs),
            text=scrub(" ".join(_unique(part.fix.text for part in parts))),
            commands=commands_for(parts, verdict.findings, node),
        ),
    )
    if first.installer:
        entry["installer"] = first.installer
    if first.waived:
        entry["waived"] = first.waived
    return entry


def _description(node: Node) -> dict[str, Any]:
    described: dict[str, Any] = {"hypervisor": node.intent.hypervisor} if node.intent.hypervisor else {}
    with contextlib.suppress(Undecidable):
        described.update(os=node.system["os"], kernel=node.system["kernel"], container=node.container)
        described.update(platform=node.platform or None, unprivileged=node.system["user_namespace"])
        described.update(hostname=node.system["hostname"], is_control_plane=node.system["is_control_plane"])
        described.update(kubelet_state=node.kubelet["state"], distribution=node.kubelet["distribution"])
        described.update(kubelet_version=node.config["version"] if node.config else None)
        described.update(kube_platform=node.kube_platform.name, is_bare_controller=node.is_bare_controller)
        cri = node.runtime["cri"]
        described.update(runtime=f"{cri['name']} {cri['version']}" if cri and cri["name"] else node.runtime["name"])
    if known := node_object(node):
        described["conditions"] = {
            kind: {key: value for key, value in condition.items() if key != "age"}
            for kind, condition in known["conditions"].items()
        }
    return described


def _intent(node: Node) -> dict[str, Any]:
    intent: dict[str, Any] = {}
    if node.intent.target:
        is_stated = node.intent.target == Version.parse(str(node.intent.variables.get("kube_version")))
        source = "inventory variable kube_version" if is_stated else "kubeready_target_version"
        intent["target_version"] = {"value": node.intent.target.release, "source": source}
    with contextlib.suppress(Undecidable):
        intent["proxy_mode"] = node.proxy_mode._asdict()
        intent["network_plugin"] = node.network_plugin._asdict()
    if node.intent.in_kubespray_groups:
        known = {name: node.intent.kubespray(name) for name in INTENT_DEFAULTS if node.intent.can_read(name)}
        intent["kubespray"] = {name: sourced._asdict() for name, sourced in known.items() if sourced}
    return intent


def _unique(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))

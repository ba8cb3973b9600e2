"""Judges a node's facts for three moments: now, the next boot, and a target version."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..model.errors import TimedOut, reason_for
from ..model.findings import Finding, Fix, unknown
from ..model.intent import Intent
from ..model.version import Version
from ..node.access import CannotAudit, with_timeouts_folded, without_root
from ..node.check import Check
from ..node.node import KUBELET, SYSTEM, Facts, Node
from .catalog import CHECKS, depth
from .cause import choose_cause, with_journal
from .explaining import with_explanations, with_shared_waivers
from .gather import concerns
from .inventory_fixes import in_inventory
from .ownership import left_to_platform
from .waivers import with_waiver

Status = Literal["unreachable", "blocked", "unknown", "ready"]


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding]
    passed: list[str]
    cause: str | None

    @classmethod
    def of(cls, findings: Iterable[Finding], checked: Iterable[str], cause: str | None) -> Verdict:
        found = sorted(findings, key=lambda finding: depth(finding.id))
        return cls(found, sorted(set(checked) - {finding.id for finding in found}, key=depth), cause)

    @property
    def unwaived(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.waived]

    @property
    def status(self) -> Status:
        severities = {finding.severity for finding in self.unwaived}
        return "blocked" if "blocker" in severities else "unknown" if "unknown" in severities else "ready"


def judge(facts: Facts, intent: Intent) -> Verdict:
    node = Node(facts, intent)
    present, checked = run_checks(node, CHECKS)
    findings = [_for_this_kubelet(finding, node) for finding in present]
    if node.has(KUBELET):
        findings += _from_next_boot(node, present)
        findings += _from_upgrade(node, present)
        findings = with_explanations(with_journal(findings, checked, node))
        findings = [in_inventory(left_to_platform(finding, node), node) for finding in findings]
    passed = sorted(checked - {finding.id for finding in findings}, key=depth)
    if node.has(SYSTEM) and not node.system["is_root"]:
        findings = without_root(findings)
    findings = with_shared_waivers([with_waiver(finding, intent.waivers) for finding in with_timeouts_folded(findings)])
    # A waived fault still explains a kubelet that it keeps down.
    is_blocked = any(finding.blocks_now and not finding.waived for finding in findings)
    suspects = [finding for finding in findings if not finding.waived or (is_blocked and finding.keeps_kubelet_down)]
    return Verdict.of(findings, passed, choose_cause(suspects, node))


def cannot_audit(error: CannotAudit) -> Verdict:
    finding = error.finding
    return Verdict([finding], [], finding.id if finding.blocks_now else None)


def run_checks(node: Node, checks: Iterable[Check[Any]]) -> tuple[list[Finding], set[str]]:
    findings: list[Finding] = []
    checked: set[str] = set()
    for check in checks:
        own: list[Finding] = []
        try:
            if not concerns(check, node):
                continue
            # One by one, so that what a check found before it got stuck is kept.
            for finding in check.check(node.section(check), node):
                own.append(finding)
        # A check that trips over one odd node must not cost the report of a fleet.
        except Exception as error:
            found = {finding.rule for finding in own if finding.severity == "blocker"}
            doubts = (unknown(rule, reason_for(error)) for rule in check.rules if rule not in found)
            own += [replace(doubt, timed_out=isinstance(error, TimedOut)) for doubt in doubts]
        findings += own
        checked.update(rule.id for rule in check.rules)
    return findings, checked


def _for_this_kubelet(finding: Finding, node: Node) -> Finding:
    """Say what a start-up fault means here: a kubelet that is already past it still works."""
    if not finding.stops_start:
        return finding
    if "now" not in finding.when:
        return _prefixed(finding, "kubelet will not start after a reboot", severity="warning")
    state = node.kubelet["state"] if node.has(KUBELET) else None
    if state == "running":
        return _prefixed(finding, "kubelet will not survive its next restart", severity="warning")
    return _prefixed(finding, "kubelet exits" if state in ("crash_looping", "failed") else "kubelet cannot start")


def _prefixed(finding: Finding, prefix: str, severity: Literal["warning"] | None = None) -> Finding:
    return replace(finding, summary=f"{prefix}: {finding.summary}", severity=severity or finding.severity)


def _new_blockers(node: Node, seen: set[tuple[str, str]]) -> Iterator[Finding]:
    for finding in run_checks(node, CHECKS)[0]:
        if finding.severity == "blocker" and (finding.id, finding.subject) not in seen:
            yield finding


def _blocker_keys(findings: list[Finding]) -> set[tuple[str, str]]:
    return {(finding.id, finding.subject) for finding in findings if finding.severity == "blocker"}


def _from_next_boot(node: Node, present: list[Finding]) -> Iterator[Finding]:
    """Topics judge the next boot themselves. This is for unit files that changed with no daemon-reload."""
    if node.kubelet["config_at_boot"]:
        for finding in _new_blockers(replace(node, after_boot=True), _blocker_keys(present)):
            evidence = [*finding.evidence, "the kubelet's unit changed on disk, and systemd has not read it yet"]
            later = replace(finding, when=("next_boot",), evidence=evidence, fix=Fix(finding.fix.text))
            yield _prefixed(later, "after a reboot or daemon-reload", severity="warning")


def _from_upgrade(node: Node, present: list[Finding]) -> Iterator[Finding]:
    """Judge the same facts at each release on the way, to name the first that a fault stops."""
    target, current = node.intent.target, node.version
    if target is None:
        return
    # A fault that a running kubelet has survived so far counts: an upgrade restarts it.
    seen = _blocker_keys([finding for finding in present if not (finding.stops_start and node.kubelet_is_running)])
    first = current.minor + 1 if current and current.minor < target.minor else target.minor
    for minor in range(first, target.minor + 1):
        release = Version(1, minor)
        # An upgrade reloads systemd, and with that any unit file that waits for it.
        upgraded = replace(node, future_version=release, after_boot=bool(node.kubelet["config_at_boot"]))
        for finding in list(_new_blockers(upgraded, seen)):
            if "now" in finding.when:
                seen.add((finding.id, finding.subject))
                prefix = f"kubelet {release.release} will not start" if finding.stops_start else f"at {release.release}"
                yield _prefixed(replace(finding, when=("target_version",)), prefix)

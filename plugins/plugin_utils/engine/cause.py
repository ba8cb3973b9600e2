"""Names the one fault that explains the present failure, from the node's state and the kubelet's last words."""

from __future__ import annotations

from dataclasses import replace

from ..model.findings import Finding, Fix
from ..model.programs import Program
from ..model.rule import Rule, Stage
from ..model.signature import Weight
from ..node.node import Node
from .catalog import RULES, depth
from .explain.reading import Match, Reading, last_errors, read_log
from .explaining import explanation_of


def with_journal(findings: list[Finding], checked: set[str], node: Node) -> list[Finding]:
    """Quote the fatal line at the finding that it proves, or add the finding that only it shows."""
    if not any(map(is_kubelet_down, findings)):
        return findings
    reading = _last_attempt(node)
    fatal = _fatal_match(reading)
    findings = list(findings)
    if fatal and (proved := _proved_by(fatal, findings)):
        findings[findings.index(proved)] = replace(proved, evidence=[*proved.evidence, f"kubelet: {fatal.line}"])
    elif fatal and not _is_settled(fatal.rule, checked, node):
        evidence = [f"kubelet: {fatal.line}"]
        findings.append(Finding(fatal.rule, "blocker", fatal.summary, evidence, Fix(fatal.fix), from_log=True))
    return [
        _explained(finding, findings, checked, reading, node.kubelet["log"])
        if is_kubelet_down(finding) and not finding.stops_start
        else finding
        for finding in findings
    ]


def _is_settled(rule: Rule, checked: set[str], node: Node) -> bool:
    """A distribution's kubelet cannot be asked about its flags, and its runtime is up only while it is."""
    is_hidden = node.distribution is not None and rule.stage <= Stage.RUNTIME
    return rule.settled_by_state and rule.id in checked and not is_hidden


def is_kubelet_down(finding: Finding) -> bool:
    return finding.is_about_kubelet_up and finding.blocks_now


def choose_cause(findings: list[Finding], node: Node) -> str | None:
    cause = _first_failure(findings, node)
    if cause and Program.CONTAINERD in cause.means_down:
        cause = next((finding.rule for finding in findings if finding.starves_runtime), cause)
    seen = {cause}
    while cause and (deeper := explanation_of(cause, findings)) and deeper.rule not in seen:
        cause = deeper.rule
        seen.add(cause)
    return cause.id if cause else None


def _first_failure(findings: list[Finding], node: Node) -> Rule | None:
    """The kubelet logs only its first failure, so that one is the cause, unless it follows from a deeper one."""
    stopping = {finding.rule for finding in findings if finding.blocks_now and finding.keeps_kubelet_down}
    blocking = {finding.rule for finding in findings if finding.blocks_now}
    blockers = sorted(blocking, key=lambda rule: (rule not in stopping, depth(rule.id)))
    if not blockers:
        return None
    fatal = _fatal_match(_last_attempt(node)) if any(map(is_kubelet_down, findings)) else None
    proved = _proved_by(fatal, findings) if fatal else None
    if proved is None or proved.is_about_kubelet_up:
        return blockers[0]
    return next(candidate for candidate in blockers if candidate in (proved.rule, *proved.rule.follows_from))


def _last_attempt(node: Node) -> Reading:
    """The log of a kubelet that someone stopped says nothing of why it is down now."""
    is_failing = node.kubelet["state"] in ("crash_looping", "failed", "starting")
    return read_log("\n".join(node.kubelet["log"]) if is_failing else "")


def _fatal_match(reading: Reading) -> Match | None:
    """A start that never ends has no last words, and keeps saying what it waits for."""
    ruinous = [match for match in reading.matches if match.blocks and match.weight is Weight.RUIN]
    return next(iter([match for match in reading.matches if match.fatal] or ruinous), None)


def _proved_by(match: Match, findings: list[Finding]) -> Finding | None:
    suspects = [*match.rules, *(deeper for rule in match.rules for deeper in rule.follows_from)]
    return next((each for suspect in suspects for each in findings if each.rule is suspect and each.blocks_now), None)


def _explained(down: Finding, findings: list[Finding], checked: set[str], reading: Reading, log: list[str]) -> Finding:
    if obstacles := sorted({finding.id for finding in findings if finding.keeps_kubelet_down}, key=depth):
        return replace(down, summary=f"{down.summary}, and cannot come up with {', '.join(obstacles)}")
    if not reading.fatal_lines and not down.is_retrying:
        return down
    found = {finding.id for finding in findings if "now" in finding.when and finding.severity != "info"}
    ruled_out = [rule.id for rule in RULES.values() if rule.id in checked - found and rule.stage < Stage.KUBELET_UP]
    evidence = [
        *down.evidence,
        *(f"kubelet: {line}" for line in reading.fatal_lines or last_errors(log)),
        f"ruled out: {', '.join(ruled_out)}",
    ]
    return replace(down, summary=f"{down.summary}, and no known cause matches", evidence=evidence)

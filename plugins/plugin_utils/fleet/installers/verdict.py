"""The verdict of `preflight`: an audit, the installer's own checks, and a comparison with the other nodes."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils.node.identity import probe_identity
from ...engine.catalog import INSTALL_CHECKS
from ...engine.gather import gather_facts
from ...engine.judge import Verdict, judge, run_checks
from ...engine.waivers import with_waiver
from ...model.findings import Finding
from ...model.intent import Intent
from ...model.version import Version
from ...node.node import KUBELET, SYSTEM, Facts, Node
from ...node.survey import Survey
from ...topics.install import peers as fleet
from ...topics.install.rules import CLOCK_SKEW, DUPLICATE
from .outcome import sorted_for_installer


def gather(survey: Survey) -> tuple[Facts, fleet.Member | None]:
    # Asked in the first round, which is the shorter, and so reads the clock more exactly.
    asked = survey.pose(probe_identity)
    facts = gather_facts(survey, further=INSTALL_CHECKS)
    identity = asked.answer_or_none()
    if identity is None or not Node(facts).has(SYSTEM):
        return facts, None
    return facts, fleet.member(identity, *survey.first_round, is_guest=bool(Node(facts).container))


def towards_install(intent: Intent) -> Intent:
    """The version in the inventory is the one that is about to be installed."""
    target = intent.target or Version.parse(str(intent.variables.get("kube_version")))
    return replace(intent, target=target, installing=True)


def judge_install(node: Node, compared: list[Finding]) -> Verdict:
    audit = judge(node.facts, node.intent)
    own, checked = run_checks(node, INSTALL_CHECKS)
    further = [with_waiver(finding, node.intent.waivers) for finding in (*own, *compared)]
    findings = sorted_for_installer([*audit.findings, *further], node)
    verdict = Verdict.of(findings, {*audit.passed, *checked, DUPLICATE.id, CLOCK_SKEW.id}, audit.cause)
    blockers = [finding.id for finding in verdict.unwaived if finding.blocks_now]
    return replace(verdict, cause=audit.cause or (None if _works(node) else next(iter(blockers), None)))


def _works(node: Node) -> bool:
    return node.has(KUBELET) and node.kubelet_is_running


def without_python(verdict: Verdict, intent: Intent, is_absent: bool) -> Verdict:
    """Kubespray installs Python where there is none. It does not replace one that is too old."""
    if not (is_absent and intent.in_kubespray_groups):
        return verdict
    evidence = ["nothing else could be checked: for a full preflight, run Kubespray's facts.yml first"]
    return replace(verdict, findings=[replace(verdict.findings[0], installer="fixes", evidence=evidence)])


def unfixed(verdict: Verdict) -> Verdict:
    return replace(verdict, findings=[finding for finding in verdict.findings if finding.installer != "fixes"])

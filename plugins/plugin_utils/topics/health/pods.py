"""Do new pods start? The kubelet's log tells of those that fail, and the runtime of those that have started since."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from ....module_utils.node.pods import Pods
from ....module_utils.topics.health.probe import Complaint, Complaints, probe_complaints
from ...logs.chains import OF_THE_SYSTEM, chain_of, deepest, error_in
from ...model.chain import Doing
from ...model.findings import Finding, Fix, unknown
from ...node.check import Check
from ...node.liveness import MEMBERSHIP, PODS, TRIAL, is_starting, runs_pods
from ...node.node import Node
from ...node.runtime.facts import configured_by
from ...node.survey import Survey
from .rules import PODS_FAILING

Step = Literal["sandbox", "network", "container"]

# The longest pause between two attempts is five minutes; the first ones come within seconds.
_RETRIED_SECONDS, _FIRST_RETRY_SECONDS = 330, 60
_POD = re.compile(r'\bpod"?[=:]"([^"]+)"|Error syncing pod \S+ \("([^"(]+)')
_TOKEN_ALONE = re.compile(r"unmounted volumes=\[(?:kube-api-access|default-token)-\w+\]")
_STEPS: dict[Doing | None, Step] = {
    Doing.SANDBOX: "sandbox",
    Doing.NETWORK: "network",
    Doing.CONTAINER: "container",
    Doing.PULL: "container",
}


class _Failure(NamedTuple):
    pod: str
    step: Step
    line: str
    first: float
    last: float
    attempts: int
    """Since the pod's own latest success."""


def gather(survey: Survey, node: Node) -> Complaints:
    invocation, stated = node.kubelet["unit"]["invocation"], node.kubelet["stated"]
    if file := stated and stated.get("log"):
        return survey.ask(probe_complaints, invocation=invocation, file=file)
    return survey.ask(probe_complaints, invocation=invocation)


def node_complaint(node: Node, times: int = 1) -> Complaint | None:
    """Return why the kubelet cannot report to the API server, if it has said so that often within the last minute."""
    complaint = node.section(CHECK)["node"] if node.has(CHECK) else None
    is_lasting = complaint and sum(age < _FIRST_RETRY_SECONDS for age in complaint["ages"]) >= times
    return complaint if is_lasting else None


def check(complaints: Complaints, node: Node) -> Iterator[Finding]:
    trial = node.section(TRIAL) if node.has(TRIAL) else None
    found = list(_by_the_log(complaints, node, has_just_worked=trial is not None and trial["has_run"]))
    yield from found or _left_waiting(complaints, node)
    if TRIAL.name in node.facts["unknown"]:
        yield unknown(PODS_FAILING, f"no trial was made: {node.facts['unknown'][TRIAL.name]}")
    if trial and not trial["has_run"] and not any(finding.blocks_now for finding in found):
        why = f": {deepest(trial['error'])}" if trial["error"] else " within a minute"
        fix = Fix(f"Read `journalctl -u {node.kubelet['unit']['name']} | grep kubeready-trial`, and the runtime's log.")
        summary = f"a trial pod, started {trial['how']}, did not run{why}"
        yield Finding(PODS_FAILING, "blocker", summary, (), fix, stops_pods=True, error=trial["error"])


def _by_the_log(complaints: Complaints, node: Node, has_just_worked: bool) -> Iterator[Finding]:
    pods = node.section(PODS) if runs_pods(node) else None
    if pods is None:
        return
    failures = {uid: found for uid, each in complaints["pods"].items() if (found := _failure(uid, each, pods))}
    retried = [each for uid, each in failures.items() if _is_retried(uid, each, node)]
    unrelieved = [
        each for each in failures.values() if not has_just_worked and _latest_success(each.step, pods) > each.first
    ]
    if stuck := [each for each in retried if each in unrelieved]:
        finding = _finding(stuck, "no new pod starts", node, blocks=True)
        # After a boot, the kubelet has yet to start the network's agent.
        is_early = is_starting(node) and all(each.step == "network" for each in stuck)
        yield replace(finding, severity="unknown", fix=Fix("Audit again in a minute.")) if is_early else finding
    elif retried:
        yield _finding(retried, "some pods fail to start, while others do", node, blocks=False)
    elif unrelieved:
        yield _finding(unrelieved, "the last pod that was tried failed, and none has started since", node, blocks=False)


def _left_waiting(complaints: Complaints, node: Node) -> Iterator[Finding]:
    """Pods with no sandbox, of which the log says nothing, or only that their token is not mounted."""
    pods = node.section(PODS) if runs_pods(node) and node.has(MEMBERSHIP) else None
    if pods is None or (node.kubelet["unit"]["age"] or 0) < _RETRIED_SECONDS:
        return
    latest_success = _latest_success("sandbox", pods)
    said = {uid: each["line"] for uid, each in complaints["pods"].items()}
    waiting = [
        pod
        for pod in node.section(MEMBERSHIP)["pods"] or ()
        if pod["waiting"].startswith("ContainerCreating")
        and pod["uid"] not in pods["sandbox_ages"]
        and _RETRIED_SECONDS < (pod["age"] or 0) < latest_success
        and (pod["uid"] not in said or _TOKEN_ALONE.search(said[pod["uid"]]))
    ]
    if len(waiting) > 1:
        summary = f"no new pod starts: {len(waiting)} have waited for minutes, and none has started since"
        evidence = [f"pod {pod['name']}: {deepest(said.get(pod['uid'], pod['waiting']))}" for pod in waiting[:3]]
        fix = Fix("`kubectl describe pod` has the reason among its events.")
        yield Finding(PODS_FAILING, "blocker", summary, evidence, fix, stops_pods=True)


def _step(error: str) -> Step | None:
    """Return where a pod fails, if the reason may be the node's."""
    chain = chain_of(error)
    is_of_a_registry = chain.doing is Doing.PULL and chain.got not in OF_THE_SYSTEM
    return None if chain.is_the_pods_own or is_of_a_registry else _STEPS.get(chain.doing)


def _failure(uid: str, complaint: Complaint, pods: Pods) -> _Failure | None:
    step = _step(error_in(complaint["line"]))
    own_success = pods["container_ages" if step == "container" else "sandbox_ages"].get(uid, float("inf"))
    ages = [age for age in complaint["ages"] if age < own_success]
    if step is None or not ages:
        return None
    named = _POD.search(complaint["line"])
    return _Failure(named[1] or named[2] if named else uid, step, complaint["line"], ages[0], ages[-1], len(ages))


def _latest_success(step: Step, pods: Pods) -> float:
    """A pod on the host's network proves nothing of the pod network."""
    if step == "network":
        return float("inf") if pods["networked_age"] is None else pods["networked_age"]
    return min(pods["container_ages" if step == "container" else "sandbox_ages"].values(), default=float("inf"))


def _is_retried(uid: str, failure: _Failure, node: Node) -> bool:
    """An attempt from before the runtime's restart, or for a pod that is gone, says little of the present."""
    service = node.runtime["services"].get(configured_by(node.runtime))
    if service and service["unit"]["age"] is not None and service["unit"]["age"] < failure.last:
        return False
    listed = node.section(MEMBERSHIP)["pods"] if node.has(MEMBERSHIP) else None
    is_gone = listed is not None and all(pod["uid"] != uid for pod in listed)
    return failure.last < (_FIRST_RETRY_SECONDS if is_gone or failure.attempts == 1 else _RETRIED_SECONDS)


def _finding(failures: list[_Failure], state: str, node: Node, blocks: bool) -> Finding:
    latest, unit = min(failures, key=lambda each: each.last), node.kubelet["unit"]["name"]
    others = f" and {len(failures) - 1} more" * (len(failures) > 1)
    what = {"sandbox": "its sandbox", "network": "its network", "container": "a container"}[latest.step]
    evidence = [
        f"pod {latest.pod}{others}: {what} fails, last {max(latest.last, 0):.0f} s ago",
        f"kubelet: {deepest(latest.line)}",
    ]
    return Finding(
        PODS_FAILING,
        "blocker" if blocks else "warning",
        f"{state}: {deepest(latest.line)}",
        evidence,
        Fix(f"Act on that error. `journalctl -u {unit} | grep 'Error syncing pod'` and the runtime's log have more."),
        stops_pods=True,
        error=error_in(latest.line),
        began=max(each.first for each in failures),
    )


def _applies(node: Node) -> bool:
    return node.kubelet_is_running and not node.after_boot and not node.future_version


CHECK: Check[Complaints] = Check("complaints", (PODS_FAILING,), gather, check, applies=_applies)

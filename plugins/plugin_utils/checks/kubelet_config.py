"""Will the kubelet find its configuration, and accept it?"""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding, Fix, unknown
from ..kubelet.config import Problem
from ..node import Node
from ..topic import Topic

MISSING = "kubelet.config_missing"
INVALID = "kubelet.config_invalid"


def check(_: None, node: Node) -> Iterator[Finding]:
    for problem in node.config["problems"] if node.config else []:
        yield _from_problem(problem, node)


def _from_problem(problem: Problem, node: Node) -> Finding:
    where, text = problem["where"], problem["text"]
    if problem["kind"] == "unreadable":
        return unknown(INVALID, text)
    if problem["kind"] == "invalid":
        fix = Fix(f"Correct {where}.")
        return Finding(INVALID, "blocker", f"{where}: {text}", [where], fix, ("now", "next_boot"), True, where)
    if not node.has_kubelet:
        fix = Fix("Nothing: `kubeadm init` or `kubeadm join` writes it.")
        return Finding(MISSING, "info", f"the kubelet waits for {where}: this node has not joined yet", [text], fix)
    fix = Fix(f"Restore {where}.")
    return Finding(MISSING, "blocker", f"{where} does not exist", [text], fix, ("now", "next_boot"), True, where)


TOPIC = Topic(
    "kubelet_config", (MISSING, INVALID), lambda survey, node: None, check, applies=lambda node: bool(node.config)
)

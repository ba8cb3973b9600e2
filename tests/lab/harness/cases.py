"""Rows of the fault tables. Each kind knows how to hold the collection's verdict against the real kubelet."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from .node import Node

# A bash script for the node, or a function for what one script cannot do.
Step = str | Callable[[Node], object]


def _perform(node: Node, step: Step) -> None:
    if callable(step):
        step(node)
    else:
        node.sh(step)


def _observe(node: Node, symptom: Step) -> None:
    if callable(symptom):
        symptom(node)
    else:
        node.wait_until(symptom)


@dataclass(frozen=True)
class Case(ABC):
    name: str
    inject: Step
    _: KW_ONLY
    # Passed to every playbook run.
    variables: Mapping[str, Any] = field(default_factory=dict)

    @abstractmethod
    def prove(self, node: Node) -> None:
        """Inject into a healthy node, and assert."""

    def _remediate_and_start_pod(self, node: Node, finding_id: str, allow: Sequence[str]) -> None:
        run = node.remediate(allow, **self.variables)
        assert run.exit_code == 0
        assert run.changed > 0
        assert run.status == "ready"
        assert finding_id not in run.ids("blocker")
        node.start_pod()


@dataclass(frozen=True)
class Fault(Case):
    """The node is broken now, and the audit must name `cause`."""

    kubelet_says: str
    cause: str
    _: KW_ONLY
    allow: Sequence[str] = ()
    manual: bool = False
    kubelet: Literal["exited", "up", "stuck"] = "exited"
    # Proof of harm beyond the log: a script that must come to succeed, or a function that asserts.
    symptom: Step = ""
    # Runs after the fix and its new pod.
    afterwards: Step = ""

    def __post_init__(self) -> None:
        if not (self.kubelet_says or self.symptom):
            raise ValueError(f"{self.name}: give kubelet_says or symptom, or nothing shows that the node is broken")

    def prove(self, node: Node) -> None:
        self.break_node(node)
        audit = node.audit(**self.variables)
        assert audit.cause == self.cause
        assert audit.status == "blocked"
        fix = audit.finding(self.cause)["fix"]
        assert (fix["where"] != "node") == self.manual
        if self.kubelet == "exited":
            self._predict_from_state_alone(node)
        if not self.manual:
            self._remediate_and_start_pod(node, self.cause, self.allow)
        if self.afterwards:
            _perform(node, self.afterwards)

    def break_node(self, node: Node) -> None:
        _perform(node, self.inject)
        outcome = node.restart_kubelet(timeout=25 if self.kubelet == "stuck" else 120)
        print(outcome)
        assert outcome.state == self.kubelet
        if self.symptom:
            _observe(node, self.symptom)
        if self.kubelet == "exited":
            assert outcome.says(self.kubelet_says)
        elif not outcome.says(self.kubelet_says):
            node.wait_until(
                f"journalctl -u kubelet -ao cat | tr -d '\\\\' | grep -qiF -- {shlex.quote(self.kubelet_says)}"
            )

    def _predict_from_state_alone(self, node: Node) -> None:
        node.sh("systemctl stop kubelet")
        node.empty_journal()
        assert node.audit(**self.variables).cause == self.cause
        if not self.manual:
            # Back to the crash loop: a kubelet that someone stopped would need consent to be started.
            node.sh("systemctl start kubelet")
            node.kubelet_outcome()


@dataclass(frozen=True)
class LookAlike(Case):
    """The node looks broken to a naive check, yet it runs pods."""

    def prove(self, node: Node) -> None:
        _perform(node, self.inject)
        outcome = node.restart_kubelet()
        assert outcome.up, outcome
        node.start_pod()
        audit = node.audit(**self.variables)
        assert audit.ids("blocker") == set()
        assert audit.status == "ready"
        assert audit.cause is None


@dataclass(frozen=True)
class NextBoot(Case):
    """The node works until it reboots, and the audit must warn of `id` beforehand."""

    id: str
    _: KW_ONLY
    # What confirms the warning after the reboot: the kubelet's last words, or a symptom as in Fault.
    kubelet_says: str = ""
    symptom: Step = ""
    # Also remediate, reboot again and start a pod.
    prove_fix: bool = False
    allow: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not (self.kubelet_says or self.symptom):
            raise ValueError(f"{self.name}: give kubelet_says or symptom, or the reboot confirms nothing")

    def prove(self, node: Node) -> None:
        _perform(node, self.inject)
        before = node.audit(**self.variables)
        warning = before.finding(self.id)
        assert warning["severity"] == "warning"
        assert "next_boot" in warning["when"]
        assert "now" not in warning["when"]
        assert before.status == "ready"

        node.reboot()
        if self.kubelet_says:
            outcome = node.kubelet_outcome()
            assert outcome.state == "exited", outcome
            assert outcome.says(self.kubelet_says), outcome
        if self.symptom:
            _observe(node, self.symptom)
        assert "now" in node.audit(**self.variables).finding(self.id)["when"]

        if self.prove_fix:
            self._remediate_and_start_pod(node, self.id, self.allow)
            node.reboot()
            node.start_pod()
            assert self.id not in node.audit(**self.variables).ids()

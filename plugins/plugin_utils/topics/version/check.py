"""version.too_new: past the tables, say that the verdict is less sure."""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils.node.system import System
from ...model.findings import Finding, Fix, Moment
from ...model.releases import NEWEST_CONTAINERD, NEWEST_KUBERNETES
from ...model.version import Version
from ...node.check import Check
from ...node.node import KUBELET, RUNTIME, SYSTEM, Node
from ...node.survey import Survey
from .rules import TOO_NEW


def gather(survey: Survey, node: Node) -> System:
    """It has no section of its own, so it can judge facts that any release saved."""
    return node.system


def check(_: System, node: Node) -> Iterator[Finding]:
    yield from _beyond("Kubernetes", node.installed, NEWEST_KUBERNETES, "now")
    # A configured kubelet's own check tells of the target, with the gates that are at stake.
    if not (node.has_kubelet and node.config) and node.intent.target != node.installed:
        yield from _beyond("Kubernetes", node.intent.target, NEWEST_KUBERNETES, "target_version")
    if node.has(RUNTIME) and node.runtime["name"] == "containerd" and (config := node.runtime["config"]):
        yield from _beyond("containerd", Version.parse(config["version"]), NEWEST_CONTAINERD, "now")


def _beyond(program: str, version: Version | None, newest: Version, moment: Moment) -> Iterator[Finding]:
    if version and version[:2] > newest[:2]:
        summary = f"the verdict is less sure: the rules for {program} end at {newest.release}, before {version.release}"
        yield Finding(TOO_NEW, "info", summary, (), Fix(TOO_NEW.advice.text), (moment,), subject=program)


CHECK = Check(SYSTEM.name, (TOO_NEW,), gather, check, applies=lambda node: node.has(SYSTEM) and node.has(KUBELET))

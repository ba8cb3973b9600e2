"""Does a distribution's server that runs no kubelet, such as a k0s controller, do its job?"""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils.topics.control_plane.probe import ControlPlane, probe_control_plane
from ...model.command import KUBELET_LOG
from ...model.findings import Finding, Fix, by_hand
from ...node.check import Check
from ...node.liveness import is_starting
from ...node.node import Node
from ...node.survey import Survey
from .rules import DOWN, ETCD_DOWN


def gather(survey: Survey, node: Node) -> ControlPlane:
    return survey.ask(probe_control_plane, server=node.kubelet.get("server"))


def check(parts: ControlPlane, node: Node) -> Iterator[Finding]:
    unit = node.kubelet["unit"]
    name = unit["name"]
    fix = by_hand(f"Read its log. Start or restart {name} by hand, and mind the other members of etcd.", KUBELET_LOG)
    if unit["active_state"] != "active":
        summary = f"{name} is {unit['active_state']} ({unit['sub_state']})"
        yield Finding(DOWN, "blocker", summary, node.kubelet["log"][-1:], fix)
        return
    for rule, title, part in ((ETCD_DOWN, "etcd", parts["etcd"]), (DOWN, "API server", parts["apiserver"])):
        if part["is_installed"] and part["problem"]:
            summary = f"the {title} of {name} fails: {part['problem']}"
            if is_starting(node) and not unit["restarts"]:
                yield Finding(rule, "unknown", summary, (), Fix("Audit again in a minute."))
            else:
                yield Finding(rule, "blocker", summary, (), fix)
    if not unit["enabled"]:
        yield Finding(DOWN, "warning", f"{name} will not start at boot", (), Fix(f"Enable {name}."), ("next_boot",))


CHECK = Check("controller", (ETCD_DOWN, DOWN), gather, check, applies=lambda node: node.is_bare_controller)

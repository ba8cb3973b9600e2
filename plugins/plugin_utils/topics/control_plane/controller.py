"""Does a distribution's server do its job? Of one with no kubelet, such as a k0s controller, nothing else is judged."""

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
    is_bare = node.is_bare_controller
    if is_bare and (others := node.kubelet.get("other_units")):
        summary = f"{name} runs no kubelet, and {', '.join(others)} beside it was not judged"
        look = Fix("See `systemctl status` of that unit. If it is a leftover, stop and disable it.")
        yield Finding(DOWN, "unknown", summary, (), look, subject=others[0])
    if is_bare and unit["active_state"] != "active":
        summary = f"{name} is {unit['active_state']} ({unit['sub_state']})"
        yield Finding(DOWN, "blocker", summary, node.kubelet["log"][-1:], fix)
        return
    for rule, title, part in ((ETCD_DOWN, "etcd", parts["etcd"]), (DOWN, "API server", parts["apiserver"])):
        if part.get("is_unknown"):
            advice = Fix("Check that the administrator's kubeconfig in its data folder works, and names this host.")
            yield Finding(rule, "unknown", f"the {title} of {name} does not tell: {part['problem']}", (), advice)
        # Beside a kubelet, a closed port is for the checks of that kubelet and its pods.
        elif part["is_installed"] and part["problem"] and (is_bare or part["listens"]):
            summary = f"the {title} of {name} fails: {part['problem']}"
            if is_starting(node) and not (is_bare and unit["restarts"]):
                yield Finding(rule, "unknown", summary, (), Fix("Audit again in a minute."))
            else:
                yield Finding(rule, "blocker", summary, (), fix)
    if is_bare and not unit["enabled"]:
        yield Finding(DOWN, "warning", f"{name} will not start at boot", (), Fix(f"Enable {name}."), ("next_boot",))


def _applies(node: Node) -> bool:
    if not node.unit_holds_datastore:
        return False
    # Facts that were saved without `admin` have no section for a server with a kubelet.
    return node.is_bare_controller or (node.kubelet_is_running and "admin" in (node.kubelet.get("server") or {}))


CHECK = Check("controller", (ETCD_DOWN, DOWN), gather, check, applies=_applies)

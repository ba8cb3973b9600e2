"""The fixes that the runtime's checks share, and the consent that each takes."""

from __future__ import annotations

from ...model.findings import Fix, automatic
from ...model.fixer import Remedy
from ...node.fixers import START_RUNTIME
from ...node.node import KUBELET, Node
from ...node.runtime.facts import RuntimeFacts, is_serving
from .rules import REPAIR_CONTAINERD


def why_consent(runtime: RuntimeFacts, name: str) -> str | None:
    """Say why this service may be started or restarted only with consent. One that is merely down needs none."""
    service = runtime["services"][name]
    if service["unit"]["masked"]:
        return f"someone masked {service['unit']['name']}"
    return service["restart_risk"] or (f"{name} works now" if is_serving(runtime) else None)


def restart_fix(node: Node, name: str, start_only: bool = False) -> Fix:
    runtime, unit = node.runtime, node.runtime["services"][name]["unit"]
    state = "restarted" if unit["pid"] and not start_only else "started"
    args = {"name": unit["name"], "state": state, "socket": None if name == "docker" else runtime["socket"]}
    verb = "Unmask and start" if unit["masked"] else "Restart" if unit["pid"] else "Start"
    text = f"{verb} {unit['name']}{'' if unit['enabled'] else ', and enable it'}."
    remedy = Remedy(START_RUNTIME, args, _restarts_kubelet(node, name), _interrupts(node, name))
    return automatic(_with_risk(text, runtime, name), remedy)


def containerd_fix(node: Node, text: str, cgroup_driver: str | None = None) -> Fix:
    interrupts = _interrupts(node, "containerd")
    args = {"restart": interrupts, **({"cgroup_driver": cgroup_driver} if cgroup_driver else {})}
    remedy = Remedy(REPAIR_CONTAINERD, args, _restarts_kubelet(node, "containerd"), interrupts)
    in_kubespray = f"set containerd_use_systemd_cgroup to {str(cgroup_driver == 'systemd').lower()}"
    text = _with_risk(text, node.runtime, "containerd")
    return automatic(text, remedy, in_kubespray=in_kubespray if cgroup_driver else "")


def _with_risk(text: str, runtime: RuntimeFacts, name: str) -> str:
    risk = runtime["services"][name]["restart_risk"]
    return f"{text} Drain first: {risk}." if risk else text


def _interrupts(node: Node, name: str) -> bool:
    return bool(why_consent(node.runtime, name)) or (node.unit_holds_datastore and _takes_unit_along(node, name))


def _restarts_kubelet(node: Node, name: str) -> bool:
    """A kubelet whose unit requires the runtime is restarted along with it, and so it must be able to come back."""
    return _takes_unit_along(node, name) and node.kubelet_is_running


def _takes_unit_along(node: Node, name: str) -> bool:
    unit = node.runtime["services"][name]["unit"]
    is_restart = unit["active_state"] not in ("inactive", "failed")
    return is_restart and node.has(KUBELET) and node.kubelet["unit"]["name"] in unit["dependents"]

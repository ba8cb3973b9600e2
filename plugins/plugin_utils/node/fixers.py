"""The fixers that any topic may call: those of services, and the reboot."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils.node.service_undo import UNDO
from ..model.fixer import Fixer, NoUndo, Phase, Remedy
from .node import Node

ENABLE_UNIT = Fixer(module="service", phase=Phase.SERVICES, impact="live", consent=("restart",), undo=UNDO)
START_RUNTIME = Fixer(module="service", phase=Phase.SERVICES, impact="runtime restart", consent=("restart",), undo=UNDO)
RESTART_KUBELET = Fixer(
    module="service", phase=Phase.KUBELET_START, impact="kubelet restart", consent=("restart",), undo=UNDO
)
REBOOT = Fixer(
    module="reboot", phase=Phase.REBOOT, impact="reboot", consent=("reboot",), undo=NoUndo("a rollback never reboots")
)


def enabling(unit: Mapping[str, Any]) -> Remedy:
    return Remedy(ENABLE_UNIT, {"name": unit["name"]}, interrupts=unit["masked"])


def kubelet_restart(node: Node) -> Remedy:
    """It takes no consent, unless the kubelet works, someone stopped it, or its unit runs a control plane too."""
    args = {"name": node.kubelet["unit"]["name"], "state": "restarted"}
    interrupts = node.unit_holds_datastore or node.kubelet["state"] in ("running", "stopped", "masked")
    return Remedy(RESTART_KUBELET, args, interrupts=interrupts)


def kubelet_edit(fixer: Fixer, node: Node, **args: Any) -> Remedy:
    """A kubelet that is down is started by a remedy of its own, once all its faults are gone."""
    running = node.kubelet_is_running
    return Remedy(fixer if running else fixer.without_restart(), {**args, "restart": running})

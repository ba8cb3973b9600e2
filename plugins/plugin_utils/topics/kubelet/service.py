"""Is the kubelet up, and will it be after a reboot?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from ....module_utils.node.kubelet import LONGEST_START_SECONDS
from ....module_utils.topics.kubelet.healthz import LOOPBACK, probe_healthz
from ...model.command import on_node
from ...model.findings import Finding, Fix, Installer, automatic, by_hand, moments
from ...node.check import Check, UnderKubespray
from ...node.commands import reinstall
from ...node.fixers import enabling, kubelet_restart
from ...node.node import Node
from ...node.survey import Survey
from ..ports.check import healthz_is_taken
from .rules import NOT_RUNNING

# One or two exits are usual at boot, while the runtime comes up.
_MANY_RESTARTS = 3
_DOWN = {
    "crash_looping": "is crash-looping",
    "failed": "has failed",
    "starting": "is stuck starting",
    "stopped": "was stopped",
    "masked": "is masked",
    "never_started": "has not been started",
}


class Health(TypedDict):
    problem: str | None


def gather(survey: Survey, node: Node) -> Health:
    # With a broken file on disk, the port that the running kubelet uses is not known.
    if not node.kubelet_is_running or not node.config or node.config["problems"]:
        return Health(problem=None)
    address, port = node.setting("healthzBindAddress"), node.setting("healthzPort")
    if not isinstance(port, int) or not 0 < port < 2**16:
        return Health(problem=None)
    return Health(problem=survey.ask(probe_healthz, address=LOOPBACK.get(str(address), str(address)), port=port))


def check(health: Health, node: Node) -> Iterator[Finding]:
    unit = node.kubelet["unit"]
    name = unit["name"]
    evidence = [f"{name}: {unit['active_state']} ({unit['sub_state']}), restarted {unit['restarts']} times"]
    is_young = (unit["age"] or 0) < LONGEST_START_SECONDS
    if node.config and not node.config["binary_found"]:
        summary = f"{name} starts {node.config['binary']}, which does not exist"
        fix = by_hand("Install the kubelet again.", *reinstall(node, node.config["binary"]))
        yield Finding(
            NOT_RUNNING, "blocker", summary, evidence, fix, ("now", "next_boot"), stops_start=True, subject="binary"
        )
    elif node.kubelet["state"] == "starting" and not unit["restarts"] and is_young:
        yield Finding(NOT_RUNNING, "unknown", f"{name} is still starting", evidence, Fix("Audit again in a minute."))
    elif not node.kubelet_is_running:
        yield _down(node, evidence)
    elif health["problem"] and not healthz_is_taken(node):
        fix = _restart(node, f"Restart {name}.")
        yield Finding(NOT_RUNNING, "blocker", "the kubelet runs, and fails its health check", [health["problem"]], fix)
    elif node.kubelet["restart_pending"]:
        evidence = ["its files were edited by a run that did not restart it"]
        yield Finding(
            NOT_RUNNING, "warning", "the kubelet runs with outdated settings", evidence, _restart(node, "Restart it.")
        )
    elif unit["restarts"] >= _MANY_RESTARTS and is_young:
        summary = f"the kubelet has only just come up, after exiting {unit['restarts']} times"
        fix = Fix(f"Audit again in two minutes. If this stays, it dies after start-up: read `journalctl -u {name}`.")
        yield Finding(NOT_RUNNING, "warning", summary, evidence, fix)
    if node.kubelet_is_running and not unit["enabled"]:
        yield _not_at_boot(node)


def _down(node: Node, evidence: list[str]) -> Finding:
    state, unit = node.kubelet["state"], node.kubelet["unit"]
    name, when = unit["name"], moments(now=True, next_boot=not unit["enabled"])
    if not unit["enabled"] and not unit["masked"]:
        evidence = [*evidence, f"{name} is not enabled at boot"]
    verb = "Restart" if unit["active_state"] in ("active", "activating") else "Start"
    fix = automatic(f"{verb} {name}{'' if unit['enabled'] else ', and enable it'}.", kubelet_restart(node))
    layout = node.kube_platform.layout
    if rivals := node.kubelet.get("rival_units"):
        fix = Fix(
            f"Nothing shows which of {', '.join([name, *rivals])} this node is to run. Enable and start that one."
        )
    elif layout and layout.start_command and state in ("stopped", "never_started"):
        fix = by_hand(
            f"Run `{layout.start_command}`, which starts its other services too.", on_node(layout.start_command)
        )
    is_retrying = state in ("crash_looping", "failed", "starting")
    return Finding(NOT_RUNNING, "blocker", f"{name} {_DOWN[state]}", evidence, fix, when, is_retrying=is_retrying)


def _restart(node: Node, text: str) -> Fix:
    return automatic(text, kubelet_restart(node)) if node.kubelet["unit"]["installed"] else Fix(text)


def _not_at_boot(node: Node) -> Finding:
    unit = node.kubelet["unit"]
    name = unit["name"]
    if not unit["installed"]:
        fix = Fix("Make sure that the init system starts it.")
        return Finding(NOT_RUNNING, "warning", "no systemd unit starts this kubelet at boot", (), fix, ("next_boot",))
    fix = automatic(f"Enable {name}.", enabling(unit))
    state = "masked" if unit["masked"] else "not enabled"
    return Finding(NOT_RUNNING, "warning", f"{name} is {state}, and will not start at boot", (), fix, ("next_boot",))


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    return None if finding.is_retrying or node.kubelet["state"] in ("masked", "running") else "fixes"


CHECK = Check("kubelet_health", (NOT_RUNNING,), gather, check, applies=lambda node: node.has_kubelet)
KUBESPRAY = UnderKubespray((NOT_RUNNING,), _under_kubespray)

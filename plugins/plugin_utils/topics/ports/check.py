"""Can the kubelet listen on its ports?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ....module_utils.formats.address import parse_address
from ....module_utils.topics.ports.probe import Holder, Port, probe_ports
from ...model.command import KUBELET_RESTART, Command, on_node
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, by_hand
from ...node.check import Check
from ...node.node import Node
from ...node.survey import Survey
from ..kubelet import rules as kubelet
from .rules import IN_USE

# With no configuration file, the flags keep their old defaults.
_LEGACY_READ_ONLY_PORT = 10255
_RUNS_OTHERS = ("docker", "containerd", "crio", "podman", "k3s", "rke2", "k0s", "snap.", "ssh", "user@", "lx", "incus")
_TITLES = {"port": "port", "readOnlyPort": "read-only port", "healthzPort": "healthz port"}

Ports = dict[str, Port]
"""By address:port."""


class Listener(NamedTuple):
    setting: str
    address: str
    port: int

    def __str__(self) -> str:
        return _joined(self.address, self.port)


def gather(survey: Survey, node: Node) -> Ports:
    moments = [node, replace(node, after_boot=True)] if node.kubelet["config_at_boot"] else [node]
    unit, pid = node.kubelet["unit"]["name"], node.kubelet["unit"]["pid"]
    wanted = {str(each): (each.address, each.port) for moment in moments for each in _listeners(moment)}
    return survey.ask(probe_ports, wanted=wanted, unit=unit, pid=pid)


def check(ports: Ports, node: Node) -> Iterator[Finding]:
    for listener in _listeners(node):
        port = ports[str(listener)]
        if port["state"] == "no_address" and listener.setting == "port":
            yield _no_address(listener, node)
        elif port["state"] == "taken" and not _is_own(port, listener, node):
            yield _taken(port, listener, node)


def healthz_is_taken(node: Node) -> bool:
    """If so, whatever answers there is not the kubelet."""
    return node.has(CHECK) and any(finding.subject == "healthzPort" for finding in check(node.section(CHECK), node))


def _listeners(node: Node) -> Iterator[Listener]:
    address = node.setting("address") or "0.0.0.0"
    read_only = node.setting("readOnlyPort")
    if read_only is None and node.config and node.has_kubelet and not node.config["file"]:
        read_only = _LEGACY_READ_ONLY_PORT
    wanted = [
        Listener("port", address, 0 if node.setting("enableServer") is False else node.setting("port")),
        Listener("readOnlyPort", address, read_only),
        Listener("healthzPort", node.setting("healthzBindAddress"), node.setting("healthzPort")),
    ]
    in_use = (each for each in wanted if isinstance(each.port, int) and 0 < each.port < 2**16)
    return (each for each in in_use if parse_address(str(each.address)))


def _is_own(port: Port, listener: Listener, node: Node) -> bool:
    seen = [holder for holder in port["holders"] if holder["pid"]]
    if any(holder["is_kubelet_unit"] for holder in seen):
        return True
    if node.kubelet_is_running:
        return all(holder["name"] in ("kubelet", "hyperkube") for holder in seen)
    if not seen and not node.system["is_root"]:
        raise Undecidable(f"only root can see which process holds {listener}")
    return False


def _taken(port: Port, listener: Listener, node: Node) -> Finding:
    title = f"{_TITLES[listener.setting]} {listener.port}"
    holder = port["holders"][0] if port["holders"] else None
    evidence = [
        *(f"{_joined(each['address'], listener.port)}: {who(each)}" for each in port["holders"]),
        f"the kubelet wants {listener} ({listener.setting}: {node.sourced_setting(listener.setting).source})",
    ]
    fix = by_hand(_remedy(holder, listener), *_steps(holder, listener))
    if listener.setting == "healthzPort":
        summary = f"{who(holder)} holds the kubelet's {title}; the kubelet runs without it, but kubeadm waits for it"
        return Finding(
            IN_USE,
            "warning",
            summary,
            evidence,
            fix,
            subject=listener.setting,
            at_install="blocker",
            fails_kubeadm=True,
        )
    summary = f"{who(holder)} holds its {title}"
    return Finding(IN_USE, "blocker", summary, evidence, fix, stops_start=True, subject=listener.setting)


def who(holder: Holder | None) -> str:
    if holder is None or not holder["pid"]:
        return "a process that cannot be seen from here"
    process = f"{holder['name']} (pid {holder['pid']}{', ' + holder['unit'] if holder['unit'] else ''})"
    return process if holder["is_listening"] else f"a connection of {process}"


def _remedy(holder: Holder | None, listener: Listener) -> str:
    if holder and not holder["is_listening"]:
        return f"End that connection, and add {listener.port} to net.ipv4.ip_local_reserved_ports."
    if holder is None or not holder["pid"]:
        return "Look for it on the host, or in a container that shares this node's network."
    if holder["unit"]:
        return f"If {holder['unit']} is a leftover, run `systemctl disable --now {holder['unit']}`; else move its port."
    return f"Stop process {holder['pid']} and whatever starts it, or move it to another port."


def _steps(holder: Holder | None, listener: Listener) -> list[Command]:
    unit = holder["unit"] if holder and holder["is_listening"] else None
    if not unit:
        return []
    if listener.setting == "healthzPort" or not unit.endswith(".service") or unit.startswith(_RUNS_OTHERS):
        return [on_node("systemctl --no-pager status {}", unit)]
    return [on_node("systemctl disable --now {}", unit), KUBELET_RESTART]


def _no_address(listener: Listener, node: Node) -> Finding:
    summary = f"it is set to listen on {listener.address}, which is not an address of this node"
    fix = Fix("Give the node that address back, or set address to its present one or to 0.0.0.0.")
    evidence = [node.sourced_setting("address").source]
    finding = Finding(kubelet.CONFIG_INVALID, "blocker", summary, evidence, fix, stops_start=True, subject="address")
    # Nothing says that a reboot brings the address back.
    return replace(finding, bars_restart=True)


def _joined(address: str, port: int) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


CHECK: Check[dict[str, Port]] = Check("ports", (IN_USE,), gather, check)

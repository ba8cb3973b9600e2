"""port.in_use, for the ports of a control plane that is yet to be set up."""

from __future__ import annotations

from collections.abc import Iterator

from ...module_utils.probes.ports import Port, probe_ports
from ..checks.ports import ID, who
from ..findings import Finding, Fix
from ..node import Node
from ..survey import Survey
from ..topic import Topic
from .machine import has_joined
from .plan import by_kubeadm, is_control_plane, refused, variable

_API, _ETCD = 6443, (2379, 2380)
_PORTS = (_API, 10257, 10259, *_ETCD)


def gather(survey: Survey, node: Node) -> dict[str, Port]:
    unit = node.kubelet["unit"]
    wanted = {str(port): ("0.0.0.0", port) for port in _PORTS}
    return survey.ask(probe_ports, wanted=wanted, unit=unit["name"], pid=unit["pid"])


def check(ports: dict[str, Port], node: Node) -> Iterator[Finding]:
    if has_joined(node) or is_control_plane(node) is False:
        return
    has_own_etcd = not node.intent.in_kubespray_groups or variable(node, "etcd_deployment_type") == "kubeadm"
    unused = [*(() if has_own_etcd else _ETCD), *(() if int(variable(node, "kube_apiserver_port")) == _API else [_API])]
    for number, port in ports.items():
        if port["state"] == "taken" and int(number) not in unused:
            summary = f"{who(next(iter(port['holders']), None))} holds port {number}, which a control plane needs"
            yield by_kubeadm(f"Port-{number}", refused(ID, summary, Fix("Stop it, or move its port.")), node, True)


TOPIC = Topic("control_plane_ports", (ID,), gather, check)

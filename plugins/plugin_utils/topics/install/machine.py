"""Is this a machine that kubeadm and Kubespray accept: its size, system and programs, and nothing in their way?"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from ....module_utils.node.capacity import probe_capacity
from ....module_utils.topics.install.probe import Machine, probe_machine
from ...model.command import on_node
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, by_hand
from ...node.check import Check
from ...node.commands import install
from ...node.install_plan import by_kubeadm, has_asserts, is_control_plane, kubeadm_version, refused, variable
from ...node.kubelet import versions
from ...node.node import Node
from ...node.survey import Survey
from .rules import HOSTNAME_INVALID, LEFTOVERS, OS_UNSUPPORTED, PROGRAMS_MISSING, RESOURCES_LOW

_CONTROL_PLANE_CPUS, _CONTROL_PLANE_MIB = 2, 1700
_NODE_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
# Kubespray's supported_os_distributions, as /etc/os-release names them.
_KUBESPRAY_SYSTEMS = (
    *("almalinux", "amzn", "centos", "clear-linux-os", "debian", "fedora", "flatcar", "kylin", "ol", "openeuler"),
    *("opensuse-leap", "opensuse-tumbleweed", "raspbian", "rhel", "rocky", "ubuntu", "uos"),
)
_PACKAGES = {"losetup": "util-linux", "nsenter": "util-linux", "ip": "iproute2"}
_OLD_KUBEADM_RUNS, _KUBEADM_RUNS = ("ip", "iptables", "mount", "nsenter"), ("cp", "losetup", "mount")
_KUBESPRAY_RUNS, _KUBESPRAY_INSTALLS = ("modinfo", "modprobe", "swapoff", "sysctl"), ("ip", "iptables")
_AMAZON_EXTRAS = "amazon-linux-extras"
_JOINED, _ETCD_DATA = "/etc/kubernetes/kubelet.conf", "/var/lib/etcd"
_OF_A_JOIN = ("/etc/kubernetes/bootstrap-kubelet.conf", "/etc/kubernetes/pki/ca.crt")
_OF_AN_INIT = [
    f"/etc/kubernetes/manifests/{name}.yaml"
    for name in ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
]


class MachineFacts(TypedDict):
    machine: Machine
    memory: int | None


def gather(survey: Survey, node: Node) -> MachineFacts:
    programs = sorted({*_OLD_KUBEADM_RUNS, *_KUBEADM_RUNS, *_KUBESPRAY_RUNS, _AMAZON_EXTRAS})
    capacity = survey.pose(probe_capacity)
    machine = survey.ask(probe_machine, programs=programs, paths=[_JOINED, _ETCD_DATA, *_OF_A_JOIN, *_OF_AN_INIT])
    return MachineFacts(machine=machine, memory=capacity.answer()["memory"])


def has_joined(node: Node) -> bool:
    return _JOINED in node.section(CHECK)["machine"]["occupied"]


def check(facts: MachineFacts, node: Node) -> Iterator[Finding]:
    yield from _system(facts["machine"], node)
    yield from _programs(facts["machine"], node)
    yield from _host_name(node)
    if not has_joined(node):
        yield from _leftovers(facts["machine"]["occupied"], node)
    if facts["memory"] is None:
        raise Undecidable("/proc/meminfo gives no total")
    yield from _resources(facts["machine"]["cpus"], facts["memory"] // 2**20, node)


def _resources(cpus: int, mib: int, node: Node) -> Iterator[Finding]:
    more_memory = Fix("Give it more memory.", "host" if node.container else "manual")
    if is_control_plane(node) is not False and not has_joined(node):
        if cpus < _CONTROL_PLANE_CPUS:
            summary = f"it has {cpus} CPU, and kubeadm wants {_CONTROL_PLANE_CPUS} for a control plane"
            yield by_kubeadm(
                "NumCPU", refused(RESOURCES_LOW, summary, replace(more_memory, text="Add a CPU.")), node, True
            )
        if mib < _CONTROL_PLANE_MIB:
            summary = f"it has {mib} MiB of memory, and kubeadm wants {_CONTROL_PLANE_MIB} for a control plane"
            yield by_kubeadm("Mem", refused(RESOURCES_LOW, summary, more_memory), node, True)
    for group, name in (("kube_control_plane", "minimal_master_memory_mb"), ("kube_node", "minimal_node_memory_mb")):
        if has_asserts(node) and group in node.intent.groups and mib < int(variable(node, name)):
            yield refused(
                RESOURCES_LOW, f"it has {mib} MiB of memory, and {name} is {variable(node, name)}", more_memory
            )


def _system(machine: Machine, node: Node) -> Iterator[Finding]:
    if node.intent.in_kubespray_groups and machine["os_id"] == "amzn" and _AMAZON_EXTRAS in machine["absent_programs"]:
        summary = f"Kubespray runs {_AMAZON_EXTRAS} on every Amazon Linux, and only Amazon Linux 2 has it"
        yield refused(OS_UNSUPPORTED, summary, Fix("Use another system, or another installer."))
    if not has_asserts(node):
        return
    if not node.system["has_systemd"]:
        yield refused(OS_UNSUPPORTED, "Kubespray needs systemd", Fix("Use a system that boots with it."))
    if machine["os_id"] not in _KUBESPRAY_SYSTEMS and not variable(node, "allow_unsupported_distribution_setup"):
        fix = Fix("Use one that it knows, or set allow_unsupported_distribution_setup to true.", "inventory")
        yield refused(OS_UNSUPPORTED, f"Kubespray does not know {node.system['os']}", fix)


def _programs(machine: Machine, node: Node) -> Iterator[Finding]:
    version, is_kubespray = kubeadm_version(node), node.intent.in_kubespray_groups
    by_version = _KUBEADM_RUNS if version and version >= versions.KUBEADM_FEWER_PROGRAMS else _OLD_KUBEADM_RUNS
    for program in machine["absent_programs"]:
        fix = by_hand(f"Install the package that has {program}.", *install(node, _PACKAGES.get(program, program)))
        if program in by_version or (version is None and program in _KUBEADM_RUNS):
            finding = refused(PROGRAMS_MISSING, f"{program} is not installed, and kubeadm requires it", fix)
            is_brought = is_kubespray and program in _KUBESPRAY_INSTALLS
            finding = replace(finding, installer="fixes") if is_brought else finding
            yield by_kubeadm(f"FileExisting-{program}", finding, node)
        elif is_kubespray and program in _KUBESPRAY_RUNS:
            yield refused(
                PROGRAMS_MISSING, f"{program} is not installed, and Kubespray runs it without installing it", fix
            )


def _host_name(node: Node) -> Iterator[Finding]:
    """Kubespray names the node after the inventory, and kubeadm alone after the kernel's host name."""
    name = node.intent.host_name if node.intent.in_kubespray_groups else node.system["hostname"].lower()
    if not _NODE_NAME.fullmatch(name) or len(name) > 253:
        fix = Fix("Rename the host.", "inventory" if node.intent.in_kubespray_groups else "manual")
        summary = f"'{name}' cannot name a node: that takes lower-case letters and digits, with - or . between them"
        yield refused(HOSTNAME_INVALID, summary, fix)


def _leftovers(occupied: list[str], node: Node) -> Iterator[Finding]:
    """Kubespray goes on from its own earlier try, and has kubeadm overlook these files."""
    fix = by_hand("If no cluster needs it, clear it with `kubeadm reset`.", on_node("kubeadm reset"))
    for path in occupied:
        is_of_init = path in (_ETCD_DATA, *_OF_AN_INIT)
        has_own_etcd = path == _ETCD_DATA and variable(node, "etcd_deployment_type") == "kubeadm"
        if not node.intent.in_kubespray_groups or (has_own_etcd and is_control_plane(node)):
            check = f"{'Dir' if path == _ETCD_DATA else 'File'}Available-{path.replace('/', '-')}"
            summary = f"kubeadm sets up no node on which {path} {'is not empty' if path == _ETCD_DATA else 'exists'}"
            yield by_kubeadm(check, refused(LEFTOVERS, summary, fix), node, is_of_init)


CHECK: Check[MachineFacts] = Check(
    "machine",
    (RESOURCES_LOW, OS_UNSUPPORTED, PROGRAMS_MISSING, HOSTNAME_INVALID, LEFTOVERS),
    gather,
    check,
    preflight_only=True,
)

"""Will this machine boot, and with a kernel that can run its pods?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....module_utils.topics.boot.probe import NextKernel, probe_absent_devices, probe_next_kernel
from ...model.findings import Finding, Fix
from ...model.rule import Rule
from ...node.check import Check
from ...node.node import Node
from ...node.survey import Survey
from ..kernel_modules.needs import ALL_MODULES, needed_modules
from .rules import DEVICE_MISSING, KERNEL_BROKEN, KERNEL_LACKS

_OF_POD_NETWORKS = ("veth", "bridge", "vxlan", "geneve", "ipip", "wireguard", "ip_set", "nf_nat", "xt_comment")
_OPTIONS = (
    *("NAMESPACES", "NET_NS", "PID_NS", "IPC_NS", "UTS_NS", "SECCOMP_FILTER", "KEYS", "INOTIFY_USER", "NETFILTER"),
    *("CGROUPS", "CGROUP_SCHED", "CGROUP_PIDS", "CGROUP_BPF", "FAIR_GROUP_SCHED", "CFS_BANDWIDTH", "CPUSETS", "MEMCG"),
)


def gather_kernel(survey: Survey, node: Node) -> NextKernel:
    return survey.ask(probe_next_kernel, modules=[*ALL_MODULES, *_OF_POD_NETWORKS], options=list(_OPTIONS))


def check_kernel(kernel: NextKernel, node: Node) -> Iterator[Finding]:
    name = f"the next boot's kernel, {kernel['release']},"
    if kernel["is_presumed"]:
        summary = f"{name} is presumed: it is the newest that is installed"
        yield Finding(KERNEL_BROKEN, "info", summary, [kernel["source"]], Fix("Ask the boot loader."), ("next_boot",))
    if defects := kernel["defects"]:
        yield _blocker(KERNEL_BROKEN, f"{name} cannot boot: {defects[0]}", [*defects[1:], kernel["source"]])
    users = {module: need.by for module, need in needed_modules(node).items()} if node.has_kubelet else {}
    users.update({module: "the pod network" for module in _OF_POD_NETWORKS if module in kernel["loaded"]})
    lost = {module: users.get(module, use) for module, use in kernel["lost_modules"].items()}
    lacks = {module: user for module, user in lost.items() if user}
    lacks.update({f"CONFIG_{option}": "containers" for option in kernel["lost_options"] if node.has_kubelet})
    if lacks:
        evidence = [*(f"{what}: needed for {user}" for what, user in lacks.items()), kernel["source"]]
        yield _blocker(KERNEL_LACKS, f"{name} lacks {', '.join(lacks)}", evidence)


def gather_devices(survey: Survey, node: Node) -> dict[str, str]:
    return survey.ask(probe_absent_devices)


def check_devices(absent: dict[str, str], node: Node) -> Iterator[Finding]:
    for device, where in absent.items():
        yield _blocker(DEVICE_MISSING, f"the next boot will wait for {device}, which does not exist", [where])


def _blocker(rule: Rule, summary: str, evidence: Sequence[str]) -> Finding:
    return Finding(rule, "blocker", summary, evidence, Fix(rule.advice.text), ("next_boot",))


def _boots_itself(node: Node) -> bool:
    return not node.container


KERNEL = Check(
    "next_kernel", (KERNEL_BROKEN, KERNEL_LACKS), gather_kernel, check_kernel, _boots_itself, reboot_only=True
)
DEVICES = Check("boot_devices", (DEVICE_MISSING,), gather_devices, check_devices, _boots_itself, reboot_only=True)

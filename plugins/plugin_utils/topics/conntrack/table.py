"""conntrack.size: kube-proxy sets the size of the connection table as it starts, and exits where it cannot."""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils.topics.conntrack.probe import Table, probe_conntrack_table
from ...model.findings import Finding, Fix, Severity
from ...model.kubespray import REPLACES_KUBE_PROXY
from ...node.check import Check
from ...node.kubelet.versions import CONNTRACK_TABLE_CAPPED
from ...node.node import Node
from ...node.survey import Survey
from ..sysctl.facts import on_the_host
from .rules import SIZE

_MAX, _BUCKETS = "net.netfilter.nf_conntrack_max", "net.netfilter.nf_conntrack_buckets"
_PER_CORE, _LEAST, _CAP = 32768, 131072, 1048576


def gather(survey: Survey, node: Node) -> Table:
    return survey.ask(probe_conntrack_table, kubelet_root=node.root_dir)


def wanted_size(table: Table, node: Node) -> int:
    """Return the size that kube-proxy will set, or 0 if it sets none."""
    if node.proxy_mode.value == "none" or node.distribution or _is_replaced(node):
        return 0
    per_core = _setting(node, "kube_proxy_conntrack_max_per_core", table["per_core"], _PER_CORE)
    least = _setting(node, "kube_proxy_conntrack_min", table["least"], _LEAST)
    size, version = max(per_core * table["cpus"], least) if per_core else 0, node.intent.target or node.version
    return size if version and version < CONNTRACK_TABLE_CAPPED else min(size, max(_CAP, least))


def sysctls_for(size: int) -> dict[str, int]:
    """The buckets go by sysctl, since Kubespray comments out an `options nf_conntrack hashsize=` line."""
    return {_MAX: size, _BUCKETS: size // 4}


def check(table: Table, node: Node) -> Iterator[Finding]:
    wanted, size = wanted_size(table, node), table["size"]
    # With no size, the module is not loaded, which has a finding of its own.
    if not wanted or size is None or table["is_writable"] or (size == wanted and table["buckets"] >= wanted // 4):
        return
    # A node that has a kubelet and shows no kube-proxy may well run none.
    severity: Severity = "blocker" if table["has_kube_proxy"] or not node.has_kubelet else "warning"
    summary = f"kube-proxy exits here: it wants a connection table of exactly {wanted}, and a guest cannot set that"
    evidence = [f"{_MAX} is {size}", f"{_BUCKETS} is {table['buckets']}"]
    if size <= wanted:
        present = {_MAX: size, _BUCKETS: table["buckets"]}
        low = {key: value for key, value in sysctls_for(wanted).items() if present[key] < value}
        held = f" If Proxmox's firewall is on, put `nf_conntrack_max: {wanted}` in host.fw, or it resets that."
        fix = on_the_host(low, held if node.platform == "proxmox" else "")
    elif node.intent.in_kubespray_groups:
        fix = Fix(f"Set kube_proxy_conntrack_min to {size}, or kube_proxy_conntrack_max_per_core to 0.", "inventory")
    else:
        fix = Fix(f"In kube-proxy's configuration, set conntrack.min to {size}, or conntrack.maxPerCore to 0.")
    yield Finding(SIZE, severity, summary, evidence, fix)


def _is_replaced(node: Node) -> bool:
    name = REPLACES_KUBE_PROXY.get(node.network_plugin.value)
    stated = node.intent.stated(name) if name else None
    return stated is not None and str(stated.value).lower() in ("true", "yes", "on", "1", "strict")


def _setting(node: Node, variable: str, on_node: int | None, default: int) -> int:
    stated = node.intent.stated(variable)
    return int(stated.value) if stated else default if on_node is None else on_node


CHECK = Check("conntrack_table", (SIZE,), gather, check, applies=lambda node: bool(node.container))

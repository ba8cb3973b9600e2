"""Which kernel modules a node needs, by its proxy mode and network plugin."""

from __future__ import annotations

from typing import NamedTuple

from ...node.node import Node

_IPVS = ("ip_vs", "ip_vs_rr", "ip_vs_wrr", "ip_vs_sh")
_KUBESPRAY_IPVS = ("ip_vs_wlc", "ip_vs_lc")
# Every chain of kube-proxy's has these two matches, and they stand for the others of their package.
_MATCHES, _SETS = ("xt_comment", "xt_conntrack"), ("ip_set", "xt_set")
ALL_MODULES = [
    *("overlay", "br_netfilter", "nf_conntrack", "nf_tables", "dummy", *_IPVS, *_KUBESPRAY_IPVS),
    *("nft_compat", "ip_tables", *_MATCHES, *_SETS),
]
_SNAPSHOTTERS_WITHOUT_OVERLAY = ("native", "btrfs", "zfs", "devmapper", "fuse-overlayfs")

# Pods of one node share a Linux bridge, whose traffic reaches kube-proxy's rules only through br_netfilter.
_BRIDGING_PLUGINS = ("flannel", "bridge", "canal", "weave", "weave-net", "kube-router", "kubenet")
_ROUTING_PLUGINS = (
    *("calico", "cilium", "antrea", "kube-ovn", "ovn-kubernetes", "ovn-k8s-cni-overlay"),
    *("aws", "kindnet", "ptp", "macvlan", "ipvlan"),
)


class Need(NamedTuple):
    by: str
    """Who needs it, in a few words."""
    source: str
    """Why we think that the node runs that."""
    is_certain: bool = True
    on_demand: bool = True
    """It gets loaded when it is first used."""


def bridge_filtering(node: Node) -> Need | None:
    plugin = node.network_plugin
    if plugin.value in _ROUTING_PLUGINS:
        return None
    source = f"network plugin: {plugin.value or 'unknown'} ({plugin.source})"
    # A distribution loads the module as it starts.
    on_demand = node.distribution is not None
    if plugin.value in _BRIDGING_PLUGINS:
        return Need(f"the {plugin.value} plugin", source, on_demand=on_demand)
    return Need("a network plugin that uses a bridge", source, is_certain=False, on_demand=on_demand)


def needed_modules(node: Node) -> dict[str, Need]:
    needs = {}
    runtime = node.runtime["config"]
    if runtime is None or runtime["settings"]["snapshotter"] not in _SNAPSHOTTERS_WITHOUT_OVERLAY:
        needs["overlay"] = Need("the container runtime", "")
    if bridging := bridge_filtering(node):
        needs["br_netfilter"] = bridging
    mode = node.proxy_mode
    if mode.value != "none":
        listed = node.intent.kubespray("kube_proxy_ipvs_modules")
        ipvs = tuple(name for name in _IPVS + _KUBESPRAY_IPVS if name in listed.value) if listed else _IPVS
        by_mode = {"ipvs": ipvs, "nftables": ("nf_tables",)}
        needs.update(dict.fromkeys(("nf_conntrack", *by_mode.get(mode.value, ())), _kube_proxy(node)))
    if (cache := node.intent.kubespray("enable_nodelocaldns")) and cache.value:
        needs["dummy"] = Need("the node's DNS cache", cache.source)
    return needs


def modules_for_rules(node: Node, has_legacy_iptables: bool) -> dict[str, Need]:
    """The first rule that uses one loads it, also from a container. So it only has to be there."""
    mode, plugin = node.proxy_mode, node.network_plugin
    iptables = _MATCHES if has_legacy_iptables else ("nft_compat", *_MATCHES)
    by_mode = {"iptables": iptables, "ipvs": (*iptables, *_SETS)}.get(mode.value, ())
    needs = {}
    if plugin.value in ("calico", "canal"):
        # Beside kube-proxy in another mode, it may well use nftables or eBPF itself.
        calico = Need(f"the {plugin.value} plugin", f"network plugin: {plugin.value} ({plugin.source})", bool(by_mode))
        needs.update(dict.fromkeys((*iptables, *_SETS), calico))
    may_be_replaced = plugin.value == "cilium" and not node.network["proxy_mode"]
    return needs | dict.fromkeys(by_mode, _kube_proxy(node)._replace(is_certain=not may_be_replaced))


def _kube_proxy(node: Node) -> Need:
    mode = node.proxy_mode
    return Need(f"kube-proxy in {mode.value} mode", f"proxy mode: {mode.value} ({mode.source})")

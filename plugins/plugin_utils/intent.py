"""What the operator means this node to be, from our variables and from Kubespray's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .errors import Undecidable
from .version import Version

KUBESPRAY_NODE_GROUPS = ("k8s_cluster", "kube_control_plane", "kube_node", "calico_rr")
LEGACY_GROUPS = {
    "k8s-cluster": "k8s_cluster",
    "kube-master": "kube_control_plane",
    "kube-node": "kube_node",
    "calico-rr": "calico_rr",
}

# A play cannot see another project's role defaults, so they stand here, as of Kubespray 2.31.
KUBESPRAY_DEFAULTS: Mapping[str, Any] = {
    "kube_version": None,
    "kube_proxy_mode": "ipvs",
    "kube_proxy_remove": False,
    "kube_network_plugin": "calico",
    "kubelet_fail_swap_on": True,
    "kubelet_fail_cgroup_v1": True,
    "kubelet_protect_kernel_defaults": True,
    "enable_nodelocaldns": True,
    "ipv4_stack": True,
    "ipv6_stack": False,
    "kube_resolv_conf": "/etc/resolv.conf",
    "upstream_dns_servers": [],
}


class Sourced(NamedTuple):
    value: Any
    source: str


@dataclass(frozen=True)
class Intent:
    target: Version | None = None
    proxy_mode: str | None = None
    network_plugin: str | None = None
    donor: str | None = None
    in_kubespray_groups: bool = False
    variables: Mapping[str, Any] = field(default_factory=dict)
    """Those of Kubespray's variables that the inventory sets."""
    unreadable: frozenset[str] = frozenset()
    """Those that it sets to a template that only Kubespray can resolve."""

    def stated(self, name: str) -> Sourced | None:
        """Return a Kubespray variable, if the inventory sets it."""
        if name in self.unreadable:
            raise Undecidable(f"the inventory's {name} cannot be resolved outside Kubespray; give it a plain value")
        return Sourced(self.variables[name], f"inventory variable {name}") if name in self.variables else None

    def kubespray(self, name: str) -> Sourced | None:
        """Return a Kubespray variable, or its default on a host that Kubespray manages."""
        default = Sourced(KUBESPRAY_DEFAULTS[name], f"Kubespray's default for {name}")
        return self.stated(name) or (default if self.in_kubespray_groups else None)

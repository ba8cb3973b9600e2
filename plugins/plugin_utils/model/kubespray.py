"""What is known of releases.NEWEST_KUBESPRAY. A play cannot see another project's role defaults, so they stand here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

NODE_GROUPS = ("k8s_cluster", "kube_control_plane", "kube_node", "calico_rr")
LEGACY_GROUPS = {
    "k8s-cluster": "k8s_cluster",
    "kube-master": "kube_control_plane",
    "kube-node": "kube_node",
    "calico-rr": "calico_rr",
}
# By network plugin, the variable with which it does kube-proxy's work.
REPLACES_KUBE_PROXY = {
    "calico": "calico_bpf_enabled",
    "cilium": "cilium_kube_proxy_replacement",
    "kube-router": "kube_router_run_service_proxy",
}
# A variable defaults to the value of its former name.
FORMER_NAMES = {"ipv6_stack": "enable_dual_stack_networks"}

# The report shows these, each with its source.
INTENT_DEFAULTS: Mapping[str, Any] = {
    "kube_version": None,
    "kube_proxy_mode": "ipvs",
    "kube_proxy_remove": False,
    "kube_proxy_ipvs_modules": ["ip_vs", "ip_vs_rr", "ip_vs_wrr", "ip_vs_sh", "ip_vs_wlc", "ip_vs_lc"],
    "kube_proxy_conntrack_max_per_core": 32768,
    "kube_proxy_conntrack_min": 131072,
    "kube_network_plugin": "calico",
    "kubelet_fail_swap_on": True,
    "kubelet_swap_behavior": "LimitedSwap",
    "kubelet_fail_cgroup_v1": True,
    "kubelet_protect_kernel_defaults": True,
    "enable_nodelocaldns": True,
    "ipv4_stack": True,
    "ipv6_stack": False,
    "kube_resolv_conf": "/etc/resolv.conf",
    "upstream_dns_servers": [],
    "kube_service_addresses": "10.233.0.0/18",
    "kube_pods_subnet": "10.233.64.0/18",
}
DEFAULTS: Mapping[str, Any] = {
    **INTENT_DEFAULTS,
    "enable_dual_stack_networks": False,
    "kubelet_custom_flags": [],
    "kubelet_feature_gates": [],
    "kube_feature_gates": [],
    "containerd_extra_runtime_args": {},
    **dict.fromkeys(REPLACES_KUBE_PROXY.values()),
    # The rest matter to `preflight` alone.
    "additional_sysctl": [],
    "allow_unsupported_distribution_setup": False,
    "cert_management": "script",
    "cilium_deploy_additionally": False,
    "cloud_provider": "",
    "container_manager": "containerd",
    "disable_host_nameservers": False,
    "dns_mode": "coredns",
    "etcd_deployment_type": "host",
    "ignore_assert_errors": False,
    "ip": None,
    "kube_apiserver_port": 6443,
    "kube_network_node_prefix": 24,
    "kube_network_node_prefix_ipv6": 120,
    "kube_owner": "kube",
    "kube_pods_subnet_ipv6": "fd85:ee78:d8a6:8607::1:0000/112",
    "kube_service_addresses_ipv6": "fd85:ee78:d8a6:8607::1000/116",
    "kubeadm_ignore_preflight_errors": [],
    "kubelet_max_pods": 110,
    "loadbalancer_apiserver": None,
    "loadbalancer_apiserver_localhost": None,
    "minimal_master_memory_mb": 1500,
    "minimal_node_memory_mb": 1024,
    "override_system_hostname": True,
    "resolvconf_mode": "host_resolvconf",
}

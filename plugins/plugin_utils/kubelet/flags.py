"""How the kubelet's flags override the settings of its configuration file."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def _boolean(value: str) -> bool:
    return value.lower() in ("1", "t", "true")


def _integer(value: str) -> int | str:
    return int(value) if value.lstrip("-").isdigit() else value


def _items(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


def _pairs(separator: str, convert: Callable[[str], Any] = str) -> Callable[[str], dict[str, Any]]:
    def parse(value: str) -> dict[str, Any]:
        pairs = (item.partition(separator) for item in _items(value))
        return {key.strip(): convert(content.strip()) for key, _, content in pairs}

    return parse


FLAG_SETTINGS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "address": ("address", str),
    "anonymous-auth": ("authentication.anonymous.enabled", _boolean),
    "authentication-token-webhook": ("authentication.webhook.enabled", _boolean),
    "authorization-mode": ("authorization.mode", str),
    "cgroup-driver": ("cgroupDriver", str),
    "cgroup-root": ("cgroupRoot", str),
    "cgroups-per-qos": ("cgroupsPerQOS", _boolean),
    "client-ca-file": ("authentication.x509.clientCAFile", str),
    "cluster-dns": ("clusterDNS", _items),
    "container-runtime-endpoint": ("containerRuntimeEndpoint", str),
    "cpu-manager-policy": ("cpuManagerPolicy", str),
    "eviction-hard": ("evictionHard", _pairs("<")),
    "fail-cgroupv1": ("failCgroupV1", _boolean),
    "fail-swap-on": ("failSwapOn", _boolean),
    "feature-gates": ("featureGates", _pairs("=", _boolean)),
    "healthz-bind-address": ("healthzBindAddress", str),
    "healthz-port": ("healthzPort", _integer),
    "kube-reserved": ("kubeReserved", _pairs("=")),
    "local-storage-capacity-isolation": ("localStorageCapacityIsolation", _boolean),
    "memory-manager-policy": ("memoryManagerPolicy", str),
    "pod-manifest-path": ("staticPodPath", str),
    "port": ("port", _integer),
    "protect-kernel-defaults": ("protectKernelDefaults", _boolean),
    "read-only-port": ("readOnlyPort", _integer),
    "reserved-cpus": ("reservedSystemCPUs", str),
    "resolv-conf": ("resolvConf", str),
    "rotate-certificates": ("rotateCertificates", _boolean),
    "system-reserved": ("systemReserved", _pairs("=")),
    "tls-cert-file": ("tlsCertFile", str),
    "tls-private-key-file": ("tlsPrivateKeyFile", str),
}

"""Every rule that depends on the Kubernetes version, with its source. Paths are in kubernetes/kubernetes."""

from __future__ import annotations

from typing import Any

from ..version import Version

# pkg/kubelet/apis/config/v1beta1/defaults.go. A setting has the last default whose release has been reached.
_DEFAULTS: dict[str, list[tuple[tuple[int, int], Any]]] = {
    "cgroupDriver": [((1, 0), "cgroupfs")],
    "containerRuntimeEndpoint": [((1, 27), "unix:///run/containerd/containerd.sock")],
    "failCgroupV1": [((1, 0), False), ((1, 35), True)],
    "failSwapOn": [((1, 0), True)],
    "healthzBindAddress": [((1, 0), "127.0.0.1")],
    "healthzPort": [((1, 0), 10248)],
    "port": [((1, 0), 10250)],
    "protectKernelDefaults": [((1, 0), False)],
    "resolvConf": [((1, 0), "/etc/resolv.conf")],
}

DOCKERSHIM_REMOVED = (1, 24)  # CHANGELOG-1.24
CONFIG_DIR_MERGE_PATCH = (1, 29)  # cmd/kubelet/app/server.go, mergeKubeletConfigurations
CONFIG_DIR_WITHOUT_OPT_IN = (1, 30)  # the same file; earlier, KUBELET_CONFIG_DROPIN_DIR_ALPHA must be set


def default_of(key: str, version: Version | None) -> Any:
    """With no version known, the oldest default holds: it raises no alarm that a version might not bear out."""
    history = _DEFAULTS.get(key, [])
    reached = [value for release, value in history if version is not None and version >= release]
    if version is None and history:
        return history[0][1]
    return reached[-1] if reached else None

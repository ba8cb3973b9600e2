"""The flags that kubelets lost, and when each can simply be dropped.

Source: cmd/kubelet/app/options at each release, and `kubelet --help` of 1.15, 1.24, 1.29, 1.31 and 1.34.
For 1.35, pull request 133779 of kubernetes/kubernetes; 139870 announces those of 1.37.
"""

from __future__ import annotations

from typing import NamedTuple

from ....model.version import Version


class RemovedFlag(NamedTuple):
    release: tuple[int, int]
    """The first that rejects it."""
    instead: str
    """What carries its meaning on. Empty where nothing is needed."""
    idle_values: tuple[str, ...]
    """Values that need nothing instead."""
    idle_since: tuple[int, int]
    """From this release on, a kubelet works the same without it."""

    def why_kept(self, name: str, value: str, installed: Version | None) -> str | None:
        """Say what to do, unless the flag can simply be dropped."""
        if self.instead and value.lower().rstrip("/") not in self.idle_values:
            return f"Before --{name} can go, {self.instead}."
        if installed is None or installed < self.idle_since:
            return f"Drop --{name} with the upgrade: it has an effect before {self.idle_since[0]}.{self.idle_since[1]}."
        return None


def _gone(
    minor: int, names: str, instead: str = "", idle: tuple[str, ...] = (), idle_since: int | None = None
) -> dict[str, RemovedFlag]:
    return dict.fromkeys(names.split(), RemovedFlag((1, minor), instead, idle, (1, idle_since or minor)))


_CRI = "point --container-runtime-endpoint at containerd, CRI-O or cri-dockerd"
_CNI_FOLDER = "name the folder in the runtime's configuration"
_OFF = ("", "false")

REMOVED_FLAGS = {
    **_gone(12, "cadvisor-port"),
    **_gone(15, "allow-privileged", "restrict privileged pods at admission", ("true",)),
    **_gone(21, "enable-cadvisor-json-endpoints"),
    **_gone(22, "chaos-chance redirect-container-streaming"),
    **_gone(23, "experimental-bootstrap-kubeconfig", "rename it to --bootstrap-kubeconfig"),
    **_gone(23, "seccomp-profile-root", "move the profiles to <root-dir>/seccomp", ("/var/lib/kubelet/seccomp",)),
    **_gone(24, "network-plugin", "install a CNI plugin", ("", "cni")),
    **_gone(24, "cni-bin-dir", _CNI_FOLDER, ("/opt/cni/bin",)),
    **_gone(24, "cni-conf-dir", _CNI_FOLDER, ("/etc/cni/net.d",)),
    **_gone(24, "docker-endpoint", _CRI),
    **_gone(24, "dynamic-config-dir", "put its settings in the file that --config names", ("",)),
    **_gone(
        24,
        "network-plugin-mtu cni-cache-dir docker docker-env-metadata-whitelist docker-only docker-root docker-tls"
        " docker-tls-ca docker-tls-cert docker-tls-key image-pull-progress-deadline non-masquerade-cidr"
        " experimental-check-node-capabilities-before-mount experimental-logging-sanitization really-crash-for-testing",
    ),
    **_gone(25, "experimental-kernel-memcg-notification", "set kernelMemcgNotification", _OFF, idle_since=10),
    **_gone(26, "logtostderr", "read the log from the journal", ("true",), idle_since=10),
    **_gone(26, "log-dir log-file", "read the log from the journal, or set StandardError= in the unit", ("",)),
    **_gone(
        26,
        "add-dir-header alsologtostderr log-backtrace-at log-file-max-size one-output skip-headers skip-log-headers"
        " stderrthreshold",
    ),
    # Until 1.24, a kubelet without this flag uses Docker.
    **_gone(27, "container-runtime", _CRI, ("remote",), idle_since=24),
    **_gone(27, "master-service-namespace", "keep the `kubernetes` service in `default`", ("default",), idle_since=10),
    **_gone(30, "azure-container-registry-config", "use --image-credential-provider-config", ("",)),
    **_gone(31, "keep-terminated-pod-volumes", "let the volumes of ended pods be unmounted", _OFF, idle_since=10),
    **_gone(31, "iptables-drop-bit iptables-masquerade-bit", idle_since=28),
    **_gone(34, "cloud-config", idle_since=31),
    **_gone(34, "register-schedulable", "use registerWithTaints", ("true",), idle_since=10),
    # Until 1.29, it keeps the pause image from garbage collection.
    **_gone(35, "pod-infra-container-image", idle_since=29),
    **_gone(
        37,
        "containerd containerd-namespace application-metrics-count-limit boot-id-file container-hints"
        " enable-load-reader event-storage-age-limit event-storage-event-limit global-housekeeping-interval"
        " log-cadvisor-usage machine-id-file storage-driver-buffer-duration storage-driver-db storage-driver-host"
        " storage-driver-password storage-driver-secure storage-driver-table storage-driver-user",
    ),
}

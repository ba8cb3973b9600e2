"""The ends of the logs that `explain` reads on a node."""

from __future__ import annotations

import contextlib
import os

from ..host import systemd
from ..host.host import Host
from .system import CONTROL_PLANE_PODS

_UNITS = (
    *("kubelet", "containerd", "crio", "docker", "cri-docker", "etcd", "nodeadm-*"),
    *("k3s*", "rke2-*", "k0s*", "snap.microk8s.*"),
)
_JOURNAL = ("journalctl", "--quiet", "--no-pager", "--all", "--boot", "--output=short-iso")
COMMANDS = {
    "journal": (*_JOURNAL, "--lines=10000", *(f"--unit={unit}" for unit in _UNITS)),
    "kernel": (*_JOURNAL, "--lines=500", "--dmesg", "--priority=warning"),
}
_FILES = ("/var/lib/rancher/*/agent/containerd/containerd.log", "/var/lib/rancher/rke2/agent/logs/kubelet.log")
_TAIL_BYTES = 2**19
_LONGEST_COMM = 15


def probe_logs(host: Host) -> dict[str, str]:
    """Return them by name. They are not scrubbed."""
    logs = {name: host.run(list(command)).out for name, command in COMMANDS.items() if systemd.is_running(host)}
    paths = [path for pattern in _FILES for path in host.glob(pattern)]
    for path in (*paths, *_of_dead_static_pods(host)):
        with contextlib.suppress(OSError):
            logs[path] = tail_of(host, path)
    return logs


def tail_of(host: Host, path: str) -> str:
    with open(host.path(path), "rb") as file:
        file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
        return file.read().decode(errors="replace")


def _of_dead_static_pods(host: Host) -> list[str]:
    """A control plane that works logs the errors of all its clients."""
    running = set()
    for path in host.glob("/proc/[0-9]*/comm"):
        with contextlib.suppress(OSError):
            running.add((host.read(path) or "").strip())
    dead = [name for name in CONTROL_PLANE_PODS if name[:_LONGEST_COMM] not in running]
    logs = [host.glob(f"/var/log/pods/kube-system_{name}-*/{name}/*.log") for name in dead]
    return [max(paths, key=lambda path: os.path.getmtime(host.path(path))) for paths in logs if paths]

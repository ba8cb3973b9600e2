"""What kind of machine this is."""

from __future__ import annotations

import contextlib
import os
from typing import TypedDict

from ..change.open_runs import OpenRun, open_runs
from ..formats import environment_file
from ..host import systemd
from ..host.host import Host
from ..host.processes import environment

CONTROL_PLANE_PODS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
"""Each needs those before it."""
_MARKERS = {"/.dockerenv": "docker", "/run/.containerenv": "podman"}
_CONTROL_PLANE_SIGNS = (
    "/etc/kubernetes/manifests/etcd*",
    "/etc/kubernetes/manifests/kube-apiserver*",
    "/var/lib/etcd/member",
    "/var/lib/rancher/*/server/db",
    "/var/lib/k0s/etcd",
)


# Those that a finding's commands use, and that a node may lack.
OPTIONAL_PROGRAMS = (
    *("apt-get", "dnf", "tdnf", "yum", "zypper", "pacman", "kubeadm", "ctr", "openssl", "systemctl", "journalctl"),
    *("systemd-analyze", "hostname", "timedatectl", "ip", "ss", "iptables", "nft", "sysctl", "modinfo", "ps"),
    *("dmesg", "findmnt", "getent", "udevadm"),
)


class _Optional(TypedDict, total=False):
    programs: list[str]
    """Of those that a finding's commands may use."""
    open_runs: list[OpenRun]


class System(_Optional):
    hostname: str
    os: str
    kernel: str
    architecture: str
    is_root: bool
    has_systemd: bool
    container: str | None
    """lxc, docker, systemd-nspawn and the like; None on a machine with a kernel of its own."""
    platform: str | None
    """The same, but for an LXC guest's manager where that shows: lxd, incus or proxmox."""
    user_namespace: bool
    is_control_plane: bool


def probe_system(host: Host) -> System:
    uname = os.uname()
    release = environment_file.parse(host.read("/etc/os-release") or "")
    return System(
        programs=[name for name in OPTIONAL_PROGRAMS if host.which(name)],
        open_runs=open_runs(host),
        hostname=uname.nodename,
        os=release.get("PRETTY_NAME", uname.sysname),
        kernel=uname.release,
        architecture=uname.machine,
        is_root=os.geteuid() == 0,
        has_systemd=systemd.is_running(host),
        container=container_of(host),
        platform=_platform(host),
        user_namespace=in_user_namespace(host),
        is_control_plane=any(host.glob(sign) for sign in _CONTROL_PLANE_SIGNS),
    )


def container_of(host: Host) -> str | None:
    """Name the container manager, if this node shares its kernel. Fixes ask this before they touch the kernel."""
    declared = (host.read("/run/systemd/container") or "").strip()
    if declared:
        return declared
    with contextlib.suppress(PermissionError):
        if (manager := environment(host, 1).get("container")) is not None:
            return manager or "unknown"
    for marker, manager in _MARKERS.items():
        if host.exists(marker):
            return manager
    return "unknown" if in_user_namespace(host) else None


def in_user_namespace(host: Host) -> bool:
    mapping = (host.read("/proc/self/uid_map") or "").split()
    return bool(mapping) and mapping != ["0", "0", "4294967295"]


def _platform(host: Host) -> str | None:
    container = container_of(host)
    if container != "lxc":
        return container
    # Incus has a link at LXD's place too.
    managers = [manager for manager in ("incus", "lxd") if host.exists(f"/dev/{manager}")]
    return managers[0] if managers else "proxmox" if "BEGIN PVE" in (host.read("/etc/hosts") or "") else "lxc"

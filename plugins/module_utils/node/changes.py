"""What has changed of late on the node: the files that Kubernetes runs on, packages, the kernel, a boot."""

from __future__ import annotations

import calendar
import contextlib
import os
import re
import stat
import struct
import time
from typing import Iterator, Literal, TypedDict

from ..host.host import Host
from ..host.scrub import scrub

_OLDEST_SECONDS = 14 * 86400
_MOST_OF_A_KIND = 100
_TAIL_BYTES = 2**17
_PROGRAMS = ("kubelet", "containerd", "containerd-shim-runc-v2", "runc", "crun", "crio", "k3s", "rke2")
_BIN = ("/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin")
_TREES = (
    *("/etc/kubernetes", "/etc/containerd", "/etc/crio", "/etc/cni", "/etc/rancher", "/opt/cni/bin"),
    *("/var/lib/kubelet/pki", "/etc/sysctl.d", "/etc/modules-load.d", "/etc/modprobe.d"),
)
_FILES = (
    *("/var/lib/kubelet/config.yaml", "/var/lib/kubelet/kubeadm-flags.env", "/etc/docker/daemon.json"),
    *("/etc/default/kubelet", "/etc/sysconfig/kubelet", "/etc/default/grub", "/etc/sysctl.conf"),
    *("/etc/fstab", "/etc/hosts", "/etc/hostname", "/etc/resolv.conf", *_BIN),
    *(f"{folder}/{program}" for folder in _BIN for program in _PROGRAMS),
)
_UNIT_FOLDERS = ("/etc/systemd/system", "/usr/lib/systemd/system")
_UNITS = ("kubelet", "containerd", "crio", "k3s", "rke2")
_PACKAGE_LOGS = {
    "/var/log/dpkg.log": r"^(\S+ \S+) ((?:install|upgrade|remove) .*)",
    "/var/log/dnf.rpm.log": r"^(\S+) \w+ ((?:Installed|Upgrade|Downgrade|Erase): .*)",
    "/var/log/zypp/history": r"^(\S+ \S+)\|((?:install|remove) *\|[^|]*\|[^|]*)",
}
# Of a record in wtmp: its type, and the field that holds a boot's kernel.
_LOGIN_RECORD, _BOOT = struct.Struct("=h74x256s52x"), 2


class Changed(TypedDict):
    kind: Literal["file", "package", "kernel", "boot"]
    what: str
    time: float


class Changes(TypedDict):
    clock: float
    changed: list[Changed]


def probe_changes(host: Host) -> Changes:
    now = time.time()
    changed = []
    for found in (_files(host), _packages(host), _boot(host, now)):
        recent = [each for each in found if now - each["time"] < _OLDEST_SECONDS]
        changed += sorted(recent, key=lambda each: each["time"])[-_MOST_OF_A_KIND:]
    return Changes(clock=now, changed=changed)


def _files(host: Host) -> Iterator[Changed]:
    """A folder changes when an entry comes or goes, which is the only trace of a file that was deleted."""
    times = {}
    for path in (*_FILES, *_unit_files(host), *_TREES, *(path for tree in _TREES for path in _below(host, tree, 3))):
        with contextlib.suppress(OSError):
            # ctime, because a copy can bring an old mtime with it.
            status = os.lstat(host.path(path))
            times[path + "/" * stat.S_ISDIR(status.st_mode)] = status.st_ctime
    told = {(os.path.dirname(path.rstrip("/")) + "/", round(at)) for path, at in times.items()}
    for path, at in times.items():
        if (path, round(at)) not in told:
            yield Changed(kind="file", what=scrub(path) + " gained or lost an entry" * path.endswith("/"), time=at)


def _unit_files(host: Host) -> Iterator[str]:
    for path in (path for folder in _UNIT_FOLDERS for path in _below(host, folder, 1, _UNITS)):
        if path.endswith(".service"):
            yield path
        elif path.endswith(".service.d"):
            yield from _below(host, path, 1)


def _below(host: Host, folder: str, depth: int, starts: str | tuple[str, ...] = "") -> Iterator[str]:
    with contextlib.suppress(OSError):
        for name in host.listdir(folder) if depth else ():
            if name.startswith(starts) and not name.startswith("."):
                yield f"{folder}/{name}"
                yield from _below(host, f"{folder}/{name}", depth - 1)


def _packages(host: Host) -> Iterator[Changed]:
    for path, pattern in _PACKAGE_LOGS.items():
        for stamp, what in re.findall(pattern, _tail(host, path, _TAIL_BYTES).decode(errors="replace"), re.M):
            with contextlib.suppress(ValueError, TypeError):
                fields = tuple(map(int, re.findall(r"\d+", stamp)[:6]))
                at = calendar.timegm(fields) if stamp.endswith("Z") else time.mktime((*fields, 0, 0, -1))  # type: ignore[arg-type]
                yield Changed(kind="package", what=scrub(" ".join(what.replace("|", " ").split()))[:200], time=at)


def _boot(host: Host, now: float) -> Iterator[Changed]:
    booted = now - float((host.read("/proc/uptime") or "inf").split()[0])
    yield Changed(kind="boot", what="the node booted", time=booted)
    records = _tail(host, "/var/log/wtmp", _LOGIN_RECORD.size * 2000)
    whole = records[len(records) % _LOGIN_RECORD.size :]
    kernels = [
        kernel.rstrip(b"\0").decode(errors="replace")
        for kind, kernel in _LOGIN_RECORD.iter_unpack(whole)
        if kind == _BOOT
    ]
    if kernels[-1:] == [os.uname().release] and len(set(kernels[-2:])) == 2:
        yield Changed(kind="kernel", what=scrub(f"{kernels[-2]} became {kernels[-1]}"), time=booted)


def _tail(host: Host, path: str, size: int) -> bytes:
    try:
        with open(host.path(path), "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - size, 0))
            return file.read()
    except OSError:
        return b""

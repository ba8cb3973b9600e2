"""The filesystem that holds a folder. Each question touches one, so a mount that hangs costs only its own answer."""

from __future__ import annotations

import os
import stat
from typing import TypedDict

from ...formats import mountinfo
from ...host.errors import NodeError
from ...host.host import Host
from ...host.scrub import scrub

LOGS = "/var/log"


class _Logs(TypedDict, total=False):
    holds_logs: bool
    """Whether /var/log is on it."""


class Usage(_Logs):
    point: str
    source: str
    read_only: bool
    bytes: int
    bytes_available: int
    bytes_for_root: int
    """Available, and the reserve that only root may use."""
    inodes: int
    """0 where they are not counted, as on btrfs."""
    inodes_free: int


class Partition(TypedDict):
    """A mount, as cAdvisor lists it."""

    point: str
    type: str
    source: str
    is_first_of_source: bool
    has_device_node: bool


class RootDevice(TypedDict):
    device: str
    """major:minor of the folder."""
    same_device: Partition | None
    enclosing: Partition | None
    """The nearest mount by the folder's name: cAdvisor does not follow links here."""


def probe_usage(host: Host, path: str) -> Usage:
    path = host.realpath(_nearest(host, path))
    mounts = mountinfo.parse(host.lines("/proc/self/mountinfo"))
    mount, usage = mountinfo.holding(mounts, path), os.statvfs(host.path(path))
    # A mount point is no link, and may hang.
    logs = LOGS if any(each.point == LOGS for each in mounts) else host.realpath(LOGS)
    return Usage(
        point=mount.point if mount else "/",
        source=scrub(mount.source) if mount else "",
        read_only=bool(usage.f_flag & os.ST_RDONLY),
        bytes=usage.f_blocks * usage.f_frsize,
        bytes_available=usage.f_bavail * usage.f_frsize,
        bytes_for_root=usage.f_bfree * usage.f_frsize,
        inodes=usage.f_files,
        inodes_free=usage.f_ffree,
        holds_logs=mountinfo.holding(mounts, logs) == mount,
    )


def probe_root_device(host: Host, path: str) -> RootDevice:
    mounts = mountinfo.parse(host.lines("/proc/self/mountinfo"))
    first = {mount.source: mount for mount in reversed(mounts)}

    def has_node(mount: mountinfo.Mount) -> bool:
        status = host.stat(mount.source) if mount.source.startswith("/dev/") else None
        return status is not None and stat.S_ISBLK(status.st_mode)

    def listed_device(mount: mountinfo.Mount) -> str:
        # Each btrfs subvolume has a number of its own, which mountinfo does not show.
        is_corrected = mount.type == "btrfs" and first[mount.source] is mount and has_node(mount)
        return _device(host, mount.point) if is_corrected else mount.device

    def partition(mount: mountinfo.Mount) -> Partition:
        return Partition(
            point=mount.point,
            type=mount.type,
            source=scrub(mount.source),
            is_first_of_source=first[mount.source] is mount,
            has_device_node=has_node(mount),
        )

    device, enclosing = _device(host, _nearest(host, path)), mountinfo.holding(mounts, path)
    same = next((mount for mount in mounts if listed_device(mount) == device), None)
    return RootDevice(device=device, same_device=same and partition(same), enclosing=enclosing and partition(enclosing))


def _nearest(host: Host, path: str) -> str:
    """A folder that is yet to be made will be on its parent's filesystem."""
    while not host.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return path


def _device(host: Host, path: str) -> str:
    status = host.stat(path)
    if status is None:
        raise NodeError(f"{path} does not exist")
    return f"{os.major(status.st_dev)}:{os.minor(status.st_dev)}"

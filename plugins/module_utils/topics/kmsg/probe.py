"""/dev/kmsg: whether it opens, what it is, and what it will be after a boot."""

from __future__ import annotations

import os
import re
import stat
from typing import Literal, TypedDict

from ...formats import mountinfo
from ...host import boot
from ...host.host import Host
from ...node.system import container_of, in_user_namespace
from . import device_trial

KMSG = "/dev/kmsg"
DEVICE = os.makedev(1, 11)
OWN_UNIT = "kubeready-kmsg.service"
_STOCK_UNIT = "systemd-tmpfiles-setup-dev.service"
_KINDS = {stat.S_IFREG: "a regular file", stat.S_IFDIR: "a directory", stat.S_IFIFO: "a FIFO"}


class _Console(TypedDict, total=False):
    is_console: bool


class Kmsg(_Console):
    state: Literal["right", "missing", "unreadable", "wrong"]
    found: str
    """What is at the path, in words."""
    error: str | None
    is_replaceable: bool
    device_opens: bool | None
    """Whether a node for 1:11 would open. None if that could not be tried."""
    at_boot: Literal["right", "missing", "wrong"]
    at_boot_source: str


def probe_kmsg(host: Host) -> Kmsg:
    status, error = host.stat(KMSG), open_error(host, KMSG)
    is_device = status is not None and stat.S_ISCHR(status.st_mode) and status.st_rdev == DEVICE
    mounts = mountinfo.parse(host.lines("/proc/self/mountinfo"))
    is_mount = any(mount.point == KMSG for mount in mounts)
    holder = mountinfo.holding(mounts, "/dev")
    is_provided = is_mount or (holder is not None and holder.type == "devtmpfs") or _predates_init(host)
    at_boot, source = _at_boot(host, is_provided or not container_of(host))
    return Kmsg(
        state="missing" if status is None else "unreadable" if error else "right" if is_device else "wrong",
        found=_describe(host, status),
        is_console=host.realpath(KMSG) == host.realpath("/dev/console"),
        error=error,
        is_replaceable=not is_mount and not (status and stat.S_ISDIR(status.st_mode)),
        device_opens=error is None if is_device else _device_opens(host),
        at_boot=at_boot,
        at_boot_source=source,
    )


def open_error(host: Host, path: str) -> str | None:
    """Do what the kubelet does. A node can exist and still be denied."""
    try:
        os.close(os.open(host.path(path), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY))
    except OSError as error:
        return str(error.strerror).lower()
    return None


def applies_rules(host: Host) -> bool:
    """Whether a boot applies the tmpfiles.d lines for /dev. Older systemd skips them in most containers."""
    links, stock = boot.enabling_links(host), boot.unit_file(host, _STOCK_UNIT)
    unit = host.read(stock) if stock and _STOCK_UNIT in links else None
    return OWN_UNIT in links or bool(unit and not (container_of(host) and "\nConditionCapability=" in unit))


def _device_opens(host: Host) -> bool | None:
    return False if in_user_namespace(host) else device_trial.would_open(DEVICE)


def _describe(host: Host, status: os.stat_result | None) -> str:
    if os.path.islink(host.path(KMSG)):
        return f"a link to {os.readlink(host.path(KMSG))}"
    if status is None:
        return "absent"
    if stat.S_ISCHR(status.st_mode):
        return f"character device {os.major(status.st_rdev)}:{os.minor(status.st_rdev)}"
    return _KINDS.get(stat.S_IFMT(status.st_mode), "no character device")


def _predates_init(host: Host) -> bool:
    """A node that was there before systemd started is the container manager's work, which it does at each start."""
    node, marker = host.stat(KMSG, follow=False), host.stat("/run/systemd/container")
    return node is not None and (marker is None or node.st_ctime <= marker.st_mtime)


def _at_boot(host: Host, is_provided: bool) -> tuple[Literal["right", "missing", "wrong"], str]:
    rule = _tmpfiles_rule(host)
    if rule and applies_rules(host):
        where, kind, argument = rule
        if "+" in kind or not is_provided:
            return "right" if kind.startswith("c") and argument == "1:11" else "wrong", where
    for command in [] if is_provided else boot.commands(host):
        if maker := re.search(r"\b(mknod|ln)\b.*/dev/kmsg\b", command.text):
            return "right" if maker.group(1) == "mknod" else "wrong", command.where
    return "right" if is_provided else "missing", ""


def _tmpfiles_rule(host: Host) -> tuple[str, str, str] | None:
    """Of several lines that create one path, systemd-tmpfiles takes the first."""
    for path in host.drop_ins(boot.config_directories("tmpfiles.d")):
        for number, line in enumerate(host.lines(path), 1):
            fields = line.split()
            if fields[1:2] == [KMSG] and fields[0][0] in "cLfFp":
                return f"{path}:{number}", fields[0], "".join(fields[6:7])
    return None

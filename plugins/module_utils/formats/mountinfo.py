"""/proc/PID/mountinfo: the only way to see every mount without touching one that hangs."""

from __future__ import annotations

import re
from typing import Iterable, NamedTuple


class Mount(NamedTuple):
    device: str
    """major:minor"""
    root: str
    point: str
    options: list[str]
    type: str
    source: str
    super_options: list[str]


def parse(lines: Iterable[str]) -> list[Mount]:
    mounts = []
    for line in lines:
        left, separator, right = line.partition(" - ")
        own, shared = left.split(" "), right.split(" ")
        if separator and len(own) >= 6 and len(shared) >= 3:
            root, point, source = unescape(own[3]), unescape(own[4]), unescape(shared[1])
            mounts.append(Mount(own[2], root, point, own[5].split(","), shared[0], source, shared[2].split(",")))
    return mounts


def unescape(field: str) -> str:
    """Undo the octal escapes that the kernel's tables and fstab share."""
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match.group(1), 8)), field) if "\\" in field else field


def is_under(path: str, directory: str) -> bool:
    return path == directory or path.startswith(directory.rstrip("/") + "/")


def holding(mounts: Iterable[Mount], path: str) -> Mount | None:
    """Return the mount that a resolved path lies on. Of stacked mounts, the last is on top."""
    found = None
    for mount in mounts:
        if is_under(path, mount.point) and (found is None or len(mount.point) >= len(found.point)):
            found = mount
    return found

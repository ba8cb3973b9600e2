"""What the node's processes hold and see. They come and go while they are read."""

from __future__ import annotations

import contextlib
import os

from .host import Host


def in_each_namespace(host: Host, kind: str, file: str) -> list[str]:
    """Return a file of /proc/PID once for each namespace of that kind."""
    texts: dict[str, str] = {}
    for pid in filter(str.isdigit, host.listdir("/proc")):
        with contextlib.suppress(OSError):
            namespace = os.readlink(host.path(f"/proc/{pid}/ns/{kind}"))
            if namespace not in texts and (text := host.read(f"/proc/{pid}/{file}")) is not None:
                texts[namespace] = text
    return list(texts.values())


def names_of_open_files(host: Host) -> set[str]:
    """Without their folders, which a container may see elsewhere."""
    names = set()
    for link in host.glob("/proc/[0-9]*/fd/*"):
        with contextlib.suppress(OSError):
            names.add(os.path.basename(os.readlink(host.path(link))))
    return names


def environment(host: Host, pid: int) -> dict[str, str]:
    """As the process was started with it. It may hold passwords."""
    assignments = (word.partition("=") for word in (host.read(f"/proc/{pid}/environ") or "").split("\0"))
    return {name: value for name, equals, value in assignments if equals}

"""What a node can do without. In doubt, a thing is not on these lists."""

from __future__ import annotations

import os
import re
import stat
import time
from typing import Iterator, NamedTuple

from ...formats import mountinfo
from ...host import grpc
from ...host.host import Host
from ...host.processes import in_each_namespace, names_of_open_files
from ...node.cri import call_any
from ..runtime.parts import pause_image
from ..runtime.pull import call_on_image
from .probe import LOGS, probe_usage

_KINDS = {
    "old journal files": r"/var/log/journal/[^/]+/[^/]+@[^/]+\.journal~?",
    # As logrotate and the kubelet name them. A database's numbered logs have more digits.
    "rotated logs": r".*/[^/]*[a-z](\.\d{1,2}|-20\d{6,8}|\.20\d{6}-\d{6})(\.(gz|xz|zst|bz2))?",
}
# Audit trails are often kept by law, and these folders' programs read their old files again.
_KEPT = re.compile(r"audit|mysql|maria|postgres|/wtmp|/btmp")
# containerd frees an image's layers a moment after its removal.
_COLLECTING_SECONDS = 2


class Image(NamedTuple):
    host: Host
    socket: str
    id: str
    names: list[str]
    digests: list[str]
    size: int

    def can_be_pulled(self) -> bool:
        """A pull of what is present asks the registry for the manifest, and fetches nothing else."""
        try:
            for digest in self.digests:
                call_on_image(self.host, self.socket, "PullImage", digest)
        except (grpc.CallFailed, OSError):
            return False
        return self.id not in _used(self.host, self.socket)

    def remove(self) -> None:
        call_on_image(self.host, self.socket, "RemoveImage", self.id)
        time.sleep(_COLLECTING_SECONDS)


def logs(host: Host, point: str) -> dict[str, dict[str, int]]:
    """Return the sizes of the files, by kind and the oldest first."""
    found = sorted(_closed_files(host), key=lambda each: each[1].st_mtime) if _is_on(host, LOGS, point) else []
    return {
        kind: {path: status.st_blocks * 512 for path, status in found if re.fullmatch(pattern, path)}
        for kind, pattern in _KINDS.items()
    }


def unused_images(host: Host, socket: str, point: str) -> list[Image]:
    """Return the largest first. One with a name that came from no registry would not come back."""
    stores = grpc.children(call_any(host, socket, "ImageFsInfo", service="ImageService"), 1)
    pause = pause_image(host, socket)
    if not pause or not any(_is_on(host, grpc.text(grpc.child(each, 2), 1), point) for each in stores):
        return []
    kept = _used(host, socket) | {grpc.text(grpc.child(call_on_image(host, socket, "ImageStatus", pause), 1), 1)}
    images = []
    for listed in grpc.children(call_any(host, socket, "ListImages", service="ImageService"), 1):
        tags, digests = (grpc.texts(listed, field) for field in (2, 3))
        is_of_a_registry = digests and {tag.rpartition(":")[0] for tag in tags} <= {
            each.partition("@")[0] for each in digests
        }
        is_pinned = grpc.number(listed, 8)
        if is_of_a_registry and not is_pinned and kept.isdisjoint((grpc.text(listed, 1), *digests)):
            images.append(Image(host, socket, grpc.text(listed, 1), tags + digests, digests, grpc.number(listed, 4)))
    return sorted(images, key=lambda image: -image.size)


def _used(host: Host, socket: str) -> set[str]:
    """By containers that have ended too. Runtimes give an image's id or its digest."""
    containers = grpc.children(call_any(host, socket, "ListContainers"), 1)
    return {name for each in containers for name in (grpc.text(each, 5), grpc.text(grpc.child(each, 4), 1))}


def _is_on(host: Host, path: str, point: str) -> bool:
    return bool(path) and probe_usage(host, path)["point"] == point


def _closed_files(host: Host) -> Iterator[tuple[str, os.stat_result]]:
    """It enters no other mount, and no folder that a container has as a volume."""
    mounts = mountinfo.parse(host.lines("/proc/self/mountinfo"))
    seen = mountinfo.parse("\n".join(in_each_namespace(host, "mnt", "mountinfo")).splitlines())
    shunned = {mount.point for mount in mounts} | {each for mount in seen for each in (mount.root, LOGS + mount.root)}
    # Log shippers mount these to read them.
    shunned -= {f"{LOGS}/journal", f"{LOGS}/pods"} - {mount.point for mount in mounts}
    in_use, folders = names_of_open_files(host), [LOGS]
    for folder in folders:
        for path in (f"{folder}/{name}" for name in host.listdir(folder) if name not in in_use):
            status = host.stat(path, follow=False)
            if status is None or path in shunned or _KEPT.search(path):
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append(path)
            elif stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
                yield path, status

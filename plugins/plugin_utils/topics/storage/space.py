"""Is there room, in bytes and inodes, for the kubelet and for the runtime?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple, NotRequired, TypedDict

from ....module_utils.topics.storage.largest import probe_largest
from ....module_utils.topics.storage.probe import Usage, probe_usage
from ...model.command import on_node
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, automatic, by_hand, unknown
from ...model.fixer import Remedy
from ...node.check import Check
from ...node.eviction import Threshold, threshold
from ...node.node import RUNTIME, Node
from ...node.runtime.facts import is_serving
from ...node.survey import Survey
from ..runtime.rules import PAUSE_MISSING
from .rules import LOW, MAKE_ROOM

# With the default of 15%, the warning comes at 18%.
_NEAR = 1.2
# Clear of the warning.
_ROOMY = 1.25
_WORTH_A_WALK = 0.15
Role = Literal["nodefs", "imagefs"]


class Folder(TypedDict):
    role: Role
    path: str
    usage: Usage | None
    error: str | None
    largest: NotRequired[dict[str, int]]
    """What fills it, if it is nearly full."""


class _Resource(NamedTuple):
    name: str
    signal: str
    free: int
    capacity: int
    is_exhausted: bool


def gather(survey: Survey, node: Node) -> list[Folder]:
    folders = [Folder(role="nodefs", path=node.root_dir, usage=None, error=None)]
    folders.append(Folder(role="imagefs", path="the runtime's folder", usage=None, error=None))
    try:
        folders[1]["path"] = node.runtime["root"]
    except Undecidable as error:
        folders[1]["error"] = str(error)
    asked = [(folder, survey.pose(probe_usage, path=folder["path"])) for folder in folders if not folder["error"]]
    for folder, usage in asked:
        try:
            folder["usage"] = usage.answer()
        except Undecidable as error:
            folder["error"] = str(error)
    largest = ask_largest(survey, [folder["usage"] for folder in folders if folder["usage"]])
    for folder in folders:
        if folder["usage"] and folder["usage"]["point"] in largest:
            folder["largest"] = largest[folder["usage"]["point"]]
    return folders


def ask_largest(survey: Survey, filesystems: list[Usage]) -> dict[str, dict[str, int]]:
    """This walks the disk and takes a second run, so only a filesystem at the default threshold is asked."""
    asked = {
        usage["point"]: survey.pose(probe_largest, point=usage["point"], counts_inodes=_lacks_inodes(usage))
        for usage in filesystems
        if usage["bytes_available"] < usage["bytes"] * _WORTH_A_WALK or _lacks_inodes(usage)
    }
    return {point: question.answer_or_none() or {} for point, question in asked.items()}


def _lacks_inodes(usage: Usage) -> bool:
    return usage["inodes_free"] < usage["inodes"] * _WORTH_A_WALK / 3


def what_fills(usage: Usage, largest: dict[str, int]) -> list[str]:
    amounts = {path: f"{count} inodes" if _lacks_inodes(usage) else _size(count) for path, count in largest.items()}
    return [f"{path} takes at least {amount}" for path, amount in amounts.items() if largest[path] > 1]


def check(folders: list[Folder], node: Node) -> Iterator[Finding]:
    filesystems: dict[str, tuple[Usage, list[Folder]]] = {}
    for folder in folders:
        if folder["usage"]:
            filesystems.setdefault(folder["usage"]["point"], (folder["usage"], []))[1].append(folder)
        else:
            yield unknown(LOW, f"{folder['path']}: {folder['error']}")
    # These need no setting, so they are reported even if the configuration cannot be read.
    for usage, held in filesystems.values():
        yield from _unwritable(usage, held, node)
    for usage, held in filesystems.values():
        for resource in _resources(usage):
            if resource.capacity and not resource.is_exhausted and not usage["read_only"]:
                yield from _low(resource, usage, held, node)


def _resources(usage: Usage) -> tuple[_Resource, _Resource]:
    return (
        _Resource("space", "available", usage["bytes_available"], usage["bytes"], not usage["bytes_for_root"]),
        _Resource("inodes", "inodesFree", usage["inodes_free"], usage["inodes"], not usage["inodes_free"]),
    )


def faults_of(usage: Usage, node: Node, holds_images: bool = False) -> Iterator[tuple[str, Fix, bool]]:
    """Yield why nothing can be written, the fix, and whether not even a socket can be made."""
    if usage["read_only"]:
        text = "If the kernel's log has I/O errors, repair it first. Then mount it for writing."
        remount = on_node("dmesg | grep -iE 'I/O error|fs error|corrupt' || mount -o remount,rw {}", usage["point"])
        yield "is read-only", by_hand(text, remount), True
        return
    for resource in _resources(usage):
        if resource.capacity and resource.is_exhausted:
            yield (
                f"has no {resource.name} left",
                _make_room(resource, usage, resource.capacity * _WORTH_A_WALK, node, holds_images),
                resource.name == "inodes",
            )


def _unwritable(usage: Usage, held: list[Folder], node: Node) -> Iterator[Finding]:
    evidence = [_holds(held), *what_fills(usage, held[0].get("largest", {}))]
    for fault, fix, refuses_sockets in faults_of(usage, node, _holds_images(held)):
        # A kubelet that is past its start is no better off: its pods cannot work either.
        is_fatal = refuses_sockets and held[0]["role"] == "nodefs"
        stops_start = is_fatal and not node.kubelet_is_running
        summary = f"{name_of(usage)} {fault}"
        finding = Finding(LOW, "blocker", summary, evidence, fix, stops_start=stops_start, subject=usage["point"])
        yield replace(finding, bars_restart=is_fatal, starves_runtime=_holds_images(held))


def _low(resource: _Resource, usage: Usage, held: list[Folder], node: Node) -> Iterator[Finding]:
    levels = (threshold(node, f"{folder['role']}.{resource.signal}", resource.capacity) for folder in held)
    limit: Threshold | None = max(filter(None, levels), default=None)
    if limit is None or resource.free >= limit.level * _NEAR:
        return
    amount = _size(resource.free) if resource.name == "space" else f"{resource.free} inodes"
    state = f"{name_of(usage)} has {amount} free ({resource.free * 1000 // resource.capacity / 10}%)"
    evidence = [_holds(held), limit.text, *what_fills(usage, held[0].get("largest", {}))]
    fix = _make_room(resource, usage, limit.level, node, _holds_images(held))
    if resource.free < limit.level:
        summary = f"{state}, so the kubelet evicts pods and admits no new ones"
        yield Finding(LOW, "blocker", summary, evidence, fix, subject=usage["point"], explains=(PAUSE_MISSING,))
    else:
        yield Finding(LOW, "warning", f"{state}, close to where the kubelet evicts pods", evidence, fix)


def _make_room(resource: _Resource, usage: Usage, level: float, node: Node, holds_images: bool) -> Fix:
    caution = f"Delete nothing under {node.root_dir}: pods' volumes are mounted there."
    line = "du -xh -d 2 {} | sort -h | tail" if resource.name == "space" else "du -x --inodes -d 2 {} | sort -n | tail"
    measure = on_node(line, usage["point"])
    if not (holds_images or usage.get("holds_logs", True)):
        return by_hand(f"Enlarge {usage['point']}, or move away what does not belong on it. {caution}", measure)
    wanted = {"free_bytes" if resource.name == "space" else "free_inodes": int(level * _ROOMY)}
    socket = node.runtime["socket"] if node.has(RUNTIME) and is_serving(node.runtime) else None
    text = f"Delete old journals, rotated logs and unused images on {usage['point']}, or enlarge it. {caution}"
    fix = automatic(text, Remedy(MAKE_ROOM, {"path": usage["point"], "socket": socket, **wanted}))
    return replace(fix, commands=[measure])


def _holds_images(held: list[Folder]) -> bool:
    return held[-1]["role"] == "imagefs"


def name_of(usage: Usage) -> str:
    return f"filesystem {usage['point']} ({usage['source']})"


def _holds(held: list[Folder]) -> str:
    return "it holds " + " and ".join(f"{folder['path']} ({folder['role']})" for folder in held)


def _size(count: int) -> str:
    return f"{count / 2**30:.1f} GiB" if count >= 2**30 else f"{count / 2**20:.1f} MiB"


CHECK = Check("storage", (LOW,), gather, check)

"""The state that the kubelet's resource managers keep across restarts."""

from __future__ import annotations

import json
from typing import Any, TypedDict

from ...formats.checkpoint import cpu_checksum, memory_checksum
from ...host.host import Host

CPU, MEMORY = "cpu_manager_state", "memory_manager_state"
NAMES = (CPU, MEMORY, "allocated_pods_state", "actuated_pods_state", "dra_manager_state")


class NumaMemory(TypedDict):
    total: int
    reserved: int


class Checkpoint(TypedDict):
    path: str
    damage: str | None
    policy: str | None
    """None for a manager that has no policies, and for a layout that is not known here."""
    checksum_matches: bool
    shared_cpus: str
    pinned_cpus: list[str]
    numa: dict[str, NumaMemory]
    pods: int
    """How many hold exclusive CPUs or memory."""


def probe_checkpoints(host: Host, root: str) -> dict[str, Checkpoint]:
    texts = {name: host.read(f"{root}/{name}") for name in NAMES}
    return {name: _describe(f"{root}/{name}", name, text) for name, text in texts.items() if text is not None}


def _describe(path: str, name: str, text: str) -> Checkpoint:
    found = Checkpoint(
        path=path, damage=None, policy=None, checksum_matches=True, shared_cpus="", pinned_cpus=[], numa={}, pods=0
    )
    try:
        state = json.loads(text)
    except (ValueError, RecursionError):
        state = None
    if not isinstance(state, dict):
        found["damage"] = "is cut short or is not JSON" if text.strip("\0 \n") else "is empty"
    elif name in (CPU, MEMORY) and "policyName" in state:
        try:
            (_read_cpu if name == CPU else _read_memory)(state, found)
            found["pods"] = len(state.get("entries") or {})
            found["policy"] = str(state["policyName"])[:40]
        except (AttributeError, KeyError, TypeError, ValueError):
            found["checksum_matches"] = False
    elif name in (CPU, MEMORY):
        found["checksum_matches"] = False
    return found


def _read_cpu(state: dict[str, Any], found: Checkpoint) -> None:
    found["shared_cpus"] = str(state.get("defaultCpuSet", ""))
    found["pinned_cpus"] = [str(cpus) for pod in (state.get("entries") or {}).values() for cpus in pod.values()]
    # This manager alone takes a file with no checksum.
    found["checksum_matches"] = state.get("checksum", 0) in (0, cpu_checksum(state))


def _read_memory(state: dict[str, Any], found: Checkpoint) -> None:
    for number, node in state.get("machineState", {}).items():
        table = node["memoryMap"]["memory"]
        found["numa"][number] = NumaMemory(total=int(table["total"]), reserved=int(table["systemReserved"]))
    found["checksum_matches"] = state.get("checksum") == memory_checksum(state)

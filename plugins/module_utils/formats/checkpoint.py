"""The checksum of the CPU and memory managers' checkpoints: FNV-1a of the state as Go's spew library prints it."""

from __future__ import annotations

from typing import Any, Callable, Mapping

_MEMORY_TABLE = (
    ("TotalMemSize", "total"),
    ("SystemReserved", "systemReserved"),
    ("Allocatable", "allocatable"),
    ("Reserved", "reserved"),
    ("Free", "free"),
)


def cpu_checksum(state: Mapping[str, Any]) -> int:
    entries = _map(state.get("entries", {}), lambda containers: _map(containers, str))
    return _fnv(
        f"(*state.CPUManagerCheckpoint){{PolicyName:(string){state.get('policyName', '')}"
        f" DefaultCPUSet:(string){state.get('defaultCpuSet', '')} Entries:(map[string]map[string]string){entries}"
        " Checksum:(checksum.Checksum)0}"
    )


def memory_checksum(state: Mapping[str, Any]) -> int:
    nodes = {int(number): node for number, node in state.get("machineState", {}).items()}
    entries = _map(state.get("entries", {}), lambda pod: _map(pod, lambda blocks: _slice(map(_block, blocks))))
    return _fnv(
        f"(*state.MemoryManagerCheckpoint){{PolicyName:(string){state.get('policyName', '')}"
        f" MachineState:(state.NUMANodeMap){_map(nodes, _numa_node)}"
        f" Entries:(state.ContainerMemoryAssignments){entries} Checksum:(checksum.Checksum)0}}"
    )


def _numa_node(node: Mapping[str, Any]) -> str:
    return (
        f"<*>{{NumberOfAssignments:(int){node['numberOfAssignments']}"
        f" MemoryMap:(map[v1.ResourceName]*state.MemoryTable){_map(node['memoryMap'], _memory_table)}"
        f" Cells:([]int){_slice(node['cells'])}}}"
    )


def _memory_table(table: Mapping[str, int]) -> str:
    return "<*>{" + " ".join(f"{field}:(uint64){table[key]}" for field, key in _MEMORY_TABLE) + "}"


def _block(block: Mapping[str, Any]) -> str:
    return (
        f"{{NUMAAffinity:([]int){_slice(block['numaAffinity'])} Type:(v1.ResourceName){block['type']}"
        f" Size:(uint64){block['size']}}}"
    )


def _map(items: Mapping[Any, Any] | None, show: Callable[[Any], str]) -> str:
    return "<nil>" if items is None else "map" + _slice(f"{key}:{show(items[key])}" for key in sorted(items))


def _slice(items: Any) -> str:
    return "<nil>" if items is None else f"[{' '.join(map(str, items))}]"


def _fnv(text: str) -> int:
    value = 0x811C9DC5
    for byte in text.encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return value

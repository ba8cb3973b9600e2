"""Can the kubelet's resource managers take up the state that they saved?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from ....module_utils.node.capacity import Capacity, probe_capacity
from ....module_utils.topics.kubelet.checkpoints import CPU, MEMORY, Checkpoint, probe_checkpoints
from ...model.findings import Finding, Fix, automatic
from ...node.check import Check
from ...node.fixers import kubelet_edit
from ...node.kubelet import versions
from ...node.kubelet.flags import as_boolean
from ...node.kubelet.units import cpu_list, cpu_set
from ...node.node import Node
from ...node.survey import Survey
from .rules import CHECKPOINT_INVALID, SET_CHECKPOINTS_ASIDE
from .validation.reservations import numa_reservations

_POLICIES = {CPU: ("cpuManagerPolicy", ("none", "static")), MEMORY: ("memoryManagerPolicy", ("None", "Static"))}


class Checkpoints(TypedDict):
    files: dict[str, Checkpoint]
    capacity: Capacity


def gather(survey: Survey, node: Node) -> Checkpoints:
    capacity = survey.pose(probe_capacity)
    files = survey.ask(probe_checkpoints, root=node.root_dir)
    return Checkpoints(files=files, capacity=capacity.answer())


def check(facts: Checkpoints, node: Node) -> Iterator[Finding]:
    faults = unfit(facts, node)
    for name, fault in faults.items():
        checkpoint = facts["files"][name]
        evidence = [checkpoint["path"]]
        if name in _POLICIES and checkpoint["policy"]:
            key = _POLICIES[name][0]
            evidence.append(f"{key}: {node.sourced_setting(key).source}")
        fix = _fix(checkpoint, list(faults), node)
        yield Finding(
            CHECKPOINT_INVALID, "blocker", f"{name} {fault}", evidence, fix, ("now", "next_boot"), True, subject=name
        )


def unfit(facts: Checkpoints, node: Node) -> dict[str, str]:
    """Say what is wrong with each checkpoint on which the kubelet would exit."""
    faults = {}
    for name, checkpoint in facts["files"].items():
        is_read = node.version >= versions.CHECKPOINT_READ_SINCE[name] if node.version else name in _POLICIES
        if is_read and (fault := _damage(checkpoint, node) or _misfit(name, checkpoint, facts["capacity"], node)):
            faults[name] = fault
    return faults


def _damage(checkpoint: Checkpoint, node: Node) -> str | None:
    is_known = all(versions.is_within(version, versions.CHECKSUMS_KNOWN) for version in (node.installed, node.version))
    return checkpoint["damage"] or ("fails its checksum" if is_known and not checkpoint["checksum_matches"] else None)


def _misfit(name: str, checkpoint: Checkpoint, capacity: Capacity, node: Node) -> str | None:
    if checkpoint["policy"] is None:
        return None
    key, (default, static) = _POLICIES[name]
    stated = node.setting(key)
    if stated is None and _awaits_generated_file(node):
        return None
    policy = stated or default
    # A policy that does not exist is the configuration's fault, and this file will fit again once that is mended.
    if policy != checkpoint["policy"] and policy in (default, static):
        return f"was written for the policy {checkpoint['policy']}, and {key} is {policy}"
    if policy != static:
        return None
    return _cpu_misfit(checkpoint, capacity, node) if name == CPU else _memory_misfit(checkpoint, capacity, node)


def _awaits_generated_file(node: Node) -> bool:
    """k0s has its worker profile on the node only once it has started."""
    layout = node.kube_platform.layout
    return bool(layout and layout.generated and node.config and not node.config["file"])


def _cpu_misfit(checkpoint: Checkpoint, capacity: Capacity, node: Node) -> str | None:
    shared, online = cpu_set(checkpoint["shared_cpus"]), cpu_set(capacity["cpus"] or "")
    pinned = cpu_set(",".join(checkpoint["pinned_cpus"]))
    if shared is None or pinned is None:
        return "holds a CPU list that cannot be read"
    if not shared or not online:
        return None
    reserved = cpu_set(node.setting("reservedSystemCPUs") or "") or frozenset()
    is_strict = as_boolean(str(node.setting("cpuManagerPolicyOptions.strict-cpu-reservation")))
    if is_strict and not reserved:
        return None
    available = online - reserved if is_strict else online
    if shared | pinned != available:
        return f"was written for CPUs {cpu_list(shared | pinned)}, and now there are {cpu_list(available)}"
    return f"gives reserved CPUs ({cpu_list(reserved & pinned)}) to containers" if reserved & pinned else None


def _memory_misfit(checkpoint: Checkpoint, capacity: Capacity, node: Node) -> str | None:
    saved, present, reserved = checkpoint["numa"], capacity["numa_memory"], numa_reservations(node)
    # Totals shift by a few pages from boot to boot, which a later release may come to tolerate.
    if not saved or not present or not node.version or node.version[:2] > versions.NEWEST_KNOWN:
        return None
    if saved.keys() != present.keys():
        return f"was written for NUMA nodes {','.join(saved)}, and now there are {','.join(present)}"
    for number, memory in saved.items():
        if memory["total"] != present[number]:
            return f"was written for {memory['total']} bytes on NUMA node {number}, which now has {present[number]}"
        if reserved and memory["reserved"] != reserved.get(number, 0):
            return f"was written before reservedMemory changed for NUMA node {number}"
    return None


def _fix(checkpoint: Checkpoint, names: list[str], node: Node) -> Fix:
    text = f"Set {checkpoint['path']} aside; the kubelet writes a new one."
    if checkpoint["pods"]:
        text += f" Drain the node first: {checkpoint['pods']} of its pods would lose their exclusive share."
    if not node.config or node.distribution or not node.kubelet["unit"]["installed"]:
        return Fix(text)
    return automatic(text, kubelet_edit(SET_CHECKPOINTS_ASIDE, node, files=names))


CHECK = Check("kubelet_checkpoints", (CHECKPOINT_INVALID,), gather, check, applies=lambda node: node.has_kubelet)

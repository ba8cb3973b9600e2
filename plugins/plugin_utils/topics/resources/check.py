"""Is there memory, and are there tasks, files and connections left for a new pod?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.topics.resources.probe import Resources, Use, probe_resources
from ...model.findings import Finding, Fix, Severity, automatic
from ...model.fixer import Remedy
from ...model.rule import Rule
from ...node.check import Check
from ...node.eviction import threshold
from ...node.liveness import is_starting, node_object, pressure
from ...node.node import Node
from ...node.survey import Survey
from ..health.rules import NOT_READY, PODS_FAILING
from ..kubelet.rules import NOT_RUNNING as KUBELET_DOWN
from ..runtime.rules import NOT_RUNNING as RUNTIME_DOWN
from ..sysctl.facts import on_the_host
from ..sysctl.rules import SET_SYSCTLS
from .rules import CONNTRACK_FULL, FILES_EXHAUSTED, MEMORY_LOW, PIDS_EXHAUSTED, RAISE_LIMITS, UNIT_LIMIT

_NEARLY = 0.9
# What is set lasts, so it must not undercut what a kernel boots with.
_LOWEST, _HIGHEST = 2**18, 2**22
# What a pod takes as it starts: a shim, runc and its init each have some ten threads.
_TASKS_OF_A_POD, _FILES_OF_A_POD, _OF_ONE_PROGRAM = 30, 100, 10


def gather(survey: Survey, node: Node) -> Resources:
    return survey.ask(probe_resources)


def check(resources: Resources, node: Node) -> Iterator[Finding]:
    tasks = resources["tasks"]
    needed = tasks["limit"] if pressure(node, "PIDPressure") else _TASKS_OF_A_POD
    yield from _used_up(PIDS_EXHAUSTED, "tasks", tasks, needed, _doubled(tasks, node))
    if pod_tasks := resources["pod_tasks"]:
        yield from _used_up(PIDS_EXHAUSTED, "tasks", pod_tasks, _OF_ONE_PROGRAM, Fix(PIDS_EXHAUSTED.advice.text))
    yield from _used_up(
        FILES_EXHAUSTED, "file handles", resources["files"], _FILES_OF_A_POD, _doubled(resources["files"], node)
    )
    if connections := resources["connections"]:
        yield from _used_up(
            CONNTRACK_FULL,
            "tracked connections",
            connections,
            max(connections["limit"] // 100, 1),
            _doubled(connections, node),
        )
    for unit, uses in resources["units"].items():
        for use in uses:
            name = use["limit_name"]
            fix = automatic(f"Raise {name} of {unit}.", Remedy(RAISE_LIMITS, {"name": unit, "limits": [name]}))
            fix = replace(fix, caveat=f"{unit} itself had used {use['used']} of its {name}")
            for finding in _used_up(UNIT_LIMIT, "tasks" if name == "TasksMax" else "files", use, _OF_ONE_PROGRAM, fix):
                down = KUBELET_DOWN if unit == node.kubelet["unit"]["name"] else RUNTIME_DOWN
                yield replace(finding, summary=f"{unit}: {finding.summary}", explains=(PODS_FAILING, down))
    yield from _memory(resources["memory"], node)


def _doubled(use: Use, node: Node) -> Fix:
    """That buys time, and no more, so the run names who holds it."""
    key, target = use["limit_name"], min(max(2 * use["limit"], _LOWEST), _HIGHEST)
    holders = (
        ", ".join(f"{holder} with {count}" for holder, count in use["holders"].items()) or "no one that is seen here"
    )
    if target <= use["limit"]:
        return Fix(f"{key} is as high as is safe. Stop or restart what holds the most.")
    if node.container:
        return on_the_host({key: target})
    fix = automatic(f"Raise {key} to {target}, now and at boot.", Remedy(SET_SYSCTLS, {"minimums": {key: target}}))
    return replace(fix, caveat=f"{key} was used up by {holders}; if that leaks, it will be again")


def _used_up(rule: Rule, what: str, use: Use, needed: int, fix: Fix) -> Iterator[Finding]:
    is_spent = use["limit"] - use["used"] < needed
    if is_spent or use["used"] >= use["limit"] * _NEARLY:
        summary = f"{use['used']} {what} are in use, and {use['limit_name']} is {use['limit']}"
        evidence = [f"{holder}: {count}" for holder, count in use["holders"].items()]
        severity: Severity = "blocker" if is_spent else "warning"
        yield Finding(rule, severity, summary, evidence, fix, subject=use["limit_name"])


def _memory(use: Use, node: Node) -> Iterator[Finding]:
    if not node.kubelet_is_running or not node.config or node.config["problems"]:
        return
    available, limit = use["limit"] - use["used"], threshold(node, "memory.available", use["limit"])
    level = limit.level if limit else 0
    state = f"{available / 2**20:.0f} of {use['limit'] / 2**20:.0f} MiB of memory are available"
    evidence = [
        *(f"{holder}: {size / 2**20:.0f} MiB" for holder, size in use["holders"].items()),
        *([limit.text] if limit else []),
    ]
    fix = Fix(MEMORY_LOW.advice.text)
    # The kubelet counts otherwise, as with huge pages or ZFS, so its word goes first.
    has_spoken = node_object(node) is not None and not is_starting(node)
    if pressure(node, "MemoryPressure") or (available < level and not has_spoken):
        summary = f"the kubelet evicts pods for lack of memory: {state}"
        yield Finding(MEMORY_LOW, "blocker", summary, evidence, fix, explains=(NOT_READY,))
    elif available < 2 * level and available < use["limit"] * (1 - _NEARLY):
        yield Finding(MEMORY_LOW, "warning", f"{state}, close to where the kubelet evicts pods", evidence, fix)


CHECK = Check(
    "resources",
    (MEMORY_LOW, PIDS_EXHAUSTED, FILES_EXHAUSTED, CONNTRACK_FULL, UNIT_LIMIT),
    gather,
    check,
    applies=lambda node: node.has_kubelet,
)

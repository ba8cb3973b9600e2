"""Do the runtime's files let it start and serve CRI, now and at its next start?"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...model.command import show_line
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, by_hand, moments, unknown
from ...node.check import Check, no_facts
from ...node.endpoint import endpoint_of
from ...node.node import Node
from ...node.runtime.configured import Configured
from ...node.runtime.facts import RuntimeFacts, configured_by, is_serving, runs_with_its_files
from ...node.runtime.problem import ProblemFacts
from ...node.runtime.toml_file import NOT_TOML
from .remedies import containerd_fix, restart_fix
from .rules import CONFIG_INVALID, CRI_DISABLED

_EFFECTS = {
    "exits": "rejects its configuration",
    "cri_fails": "cannot load its CRI plugin",
    "no_pods": "cannot create pods",
    "emptied": "falls back on its defaults",
    "cri_disabled": "has its CRI plugin disabled",
}
_BLAMES_CONFIG = re.compile(
    r"TOML|invalid (plugin|cri image) config|config version|plugin (key )?URI|unable to configure"
)


def check(_: None, node: Node) -> Iterator[Finding]:
    runtime = node.runtime
    if runtime["unasked"]:
        raise Undecidable(runtime["unasked"])
    findings = list(file_findings(node))
    yield from findings
    state = runtime["cri"]["state"] if runtime["cri"] else None
    if state == "hung" and not findings:
        yield unknown(CRI_DISABLED, "the runtime does not answer")
    elif state == "no_cri" and not any(finding.blocks_now for finding in findings):
        yield _without_cri(node)


def file_findings(node: Node) -> Iterator[Finding]:
    runtime, config = node.runtime, node.runtime["config"]
    if config is None:
        return
    problems = [problem for problem in config["problems"] if not _is_disproved(problem, runtime, config)]
    if unreadable := [problem["text"] for problem in problems if problem["effect"] == "unreadable"]:
        yield from (unknown(rule, unreadable[0]) for rule in (CONFIG_INVALID, CRI_DISABLED))
        return
    name = configured_by(runtime)
    log = runtime["services"][name]["log"]
    evidence = [f"{name}: {line}" for line in log]
    for problem in problems:
        yield _finding(node, problem, _repair(node, config, problems), evidence)
    if not problems and runs_with_its_files(runtime) and any(map(_BLAMES_CONFIG.search, log)):
        summary = f"{name} rejects a setting in {config['path']}"
        yield Finding(CONFIG_INVALID, "blocker", summary, evidence, _repair(node, config, []), ("now", "next_boot"))


def _is_disproved(problem: ProblemFacts, runtime: RuntimeFacts, config: Configured) -> bool:
    """containerd 1.x takes some TOML that the standard does not. If it started with this very file, it is right."""
    is_same_release = runtime["cri"] is not None and runtime["cri"]["version"].lstrip("v") == config["version"]
    return problem["text"].startswith(NOT_TOML) and is_same_release and runs_with_its_files(runtime)


def _finding(node: Node, problem: ProblemFacts, fix: Fix, log: list[str]) -> Finding:
    runtime = node.runtime
    rule = CRI_DISABLED if problem["effect"] == "cri_disabled" else CONFIG_INVALID
    summary = f"{configured_by(runtime)} {_EFFECTS[problem['effect']]}: {problem['text']}"
    evidence = [problem["where"], *log]
    if problem["effect"] == "emptied":
        when = moments(now=runs_with_its_files(runtime), next_boot=True)
        return Finding(rule, "warning", summary, evidence, fix, when)
    if not is_serving(runtime) or (problem["effect"] == "no_pods" and runs_with_its_files(runtime)):
        return Finding(rule, "blocker", summary, evidence, fix, ("now", "next_boot"))
    evidence.append("the running daemon still has the configuration that it started with")
    return Finding(rule, "warning", f"from its next start, {summary}", evidence, fix, ("next_boot",))


def _repair(node: Node, config: Configured, problems: list[ProblemFacts]) -> Fix:
    name = configured_by(node.runtime)
    lines = [command for problem in problems for command in show_line(problem["where"])]
    if name != "containerd":
        return by_hand(f"Correct the file, and restart {name}.", *lines)
    ways = [
        *(
            [f"correct {', '.join(dict.fromkeys(each['where'] for each in problems))}"]
            if problems and all(problem["has_edit"] for problem in problems)
            else []
        ),
        *(["restore this node's last good configuration"] if config["last_good"] == "differs" else []),
        *([f"copy that of {node.intent.donor}, if it fits"] if node.intent.donor else []),
    ]
    if not ways:
        return by_hand(
            "Correct the file and restart containerd, or name a healthy peer in kubeready_containerd_donor.", *lines
        )
    steps = ", else ".join(ways)
    return containerd_fix(node, f"{steps[0].upper()}{steps[1:]}; then restart containerd.")


def _without_cri(node: Node) -> Finding:
    runtime, name = node.runtime, node.runtime["name"]
    evidence = [f"{runtime['endpoint']} knows neither CRI v1 nor v1alpha2"]
    if name is None:
        fix = Fix("Point the kubelet at a runtime's CRI socket, or enable CRI in the program that listens there.")
        return Finding(CRI_DISABLED, "blocker", f"{runtime['endpoint']} answers, but serves no CRI", evidence, fix)
    evidence += [f"{name}: {line}" for line in runtime["services"][name]["log"]]
    if runs_with_its_files(runtime):
        summary = f"{name} is up, but its CRI plugin did not load"
    else:
        summary = f"{name} serves no CRI: it has not been restarted since its configuration was corrected"
    return Finding(CRI_DISABLED, "blocker", summary, evidence, restart_fix(node, name))


def is_own_runtime(node: Node) -> bool:
    """False for the one that a distribution brings, runs and configures itself."""
    return not endpoint_of(node).is_distribution


CHECK = Check("runtime_config", (CONFIG_INVALID, CRI_DISABLED), no_facts, check)

"""Will the kubelet find its configuration, and accept it?"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from ....module_utils.node.capacity import Capacity, probe_capacity
from ....module_utils.node.files import probe_absent
from ....module_utils.node.kubelet_launch import probe_gates
from ....module_utils.topics.kubelet.paths import PATH_FLAGS
from ...model.command import KUBELET_RESTART, on_node, show_line
from ...model.findings import Finding, Fix, by_hand, moments, unknown
from ...model.rule import Rule
from ...model.version import Version
from ...node.check import Check, no_facts
from ...node.installers import installer_of
from ...node.kubelet import schema, versions
from ...node.kubelet.config import Config, Problem, StrayKey, flag_of
from ...node.node import Node
from ...node.survey import Survey
from .fixes.last_good import with_restoring
from .rules import CONFIG_INVALID, CONFIG_MISSING
from .validation.flag_values import bad_flag_values
from .validation.flaw import Flaw
from .validation.gates import bad_gates, gates_of
from .validation.reservations import bad_reservations
from .validation.values import bad_values

_HOW_TO_RESTORE = {
    "kubeadm": " `kubeadm upgrade node phase kubelet-config` writes the main file from the cluster's ConfigMap.",
    "kubespray": " A run of Kubespray's cluster.yml, limited to this host, writes the kubelet's files.",
    None: "",
}


class Surroundings(TypedDict):
    capacity: Capacity
    absent: list[str]
    """Files that a flag names."""
    rejected_gates: dict[str, str]
    rejected_gates_at_boot: dict[str, str]


def gather(survey: Survey, node: Node) -> Surroundings:
    configs = [node.kubelet["config"], node.kubelet["config_at_boot"]]
    flags = [flag for config in configs if config for flag in config["flags"]]
    paths = sorted({flag["value"] for flag in flags if flag["name"] in PATH_FLAGS and flag["value"]})
    # A distribution's program is no kubelet, and is never run as one.
    asked = [
        each if each and each["binary_found"] and gates_of(each) and not node.distribution else None for each in configs
    ]
    capacity, absent = survey.pose(probe_capacity), survey.pose(probe_absent, paths=paths)
    gates = [survey.pose(probe_gates, binary=each["binary"], gates=gates_of(each)) if each else None for each in asked]
    now, at_boot = (question.answer() if question else {} for question in gates)
    return Surroundings(
        capacity=capacity.answer(),
        absent=absent.answer(),
        rejected_gates=now,
        rejected_gates_at_boot=at_boot,
    )


def check_files(_: None, node: Node) -> Iterator[Finding]:
    """What the files alone show. It rests on no further probe, so that none can hide it."""
    if not node.config:
        return
    for problem in node.config["problems"]:
        yield _restorable(_from_problem(problem, node), problem["where"], node)
    for later in node.config["later_problems"]:
        if node.future_version and node.future_version >= tuple(later["since"]):
            yield _from_problem(Problem(kind="invalid", where=later["where"], text=later["text"]), node)
    for stray in node.config["stray_keys"]:
        yield _from_stray(stray, node)
    for line in node.config["skipped_lines"]:
        where = line["where"]
        yield Finding(
            CONFIG_INVALID,
            "warning",
            f"{line['text']} ({where})",
            [where],
            by_hand(f"Correct {where}.", *show_line(where)),
        )


def check_values(facts: Surroundings, node: Node) -> Iterator[Finding]:
    config = node.config
    if not config:
        return
    rejected = facts["rejected_gates_at_boot" if node.after_boot else "rejected_gates"]
    flaws = [*bad_gates(node, config, rejected), *bad_flag_values(node, config)]
    if not config["problems"]:
        flaws += [*bad_values(node), *bad_reservations(node, facts["capacity"])]
    for flaw in flaws:
        where = _origin(flaw, config)
        summary = f"{flaw.text} ({where})" if where else flaw.text
        if flaw.is_unlisted and _is_beyond_the_tables(node):
            yield Finding(
                CONFIG_INVALID, "warning", f"unless this release allows more, {summary}", [where], Fix(flaw.fix)
            )
            continue
        # A gate's text changes with the release; several flaws of one list or flag differ by text alone.
        subject = flaw.key if flaw.key.startswith("featureGates.") else flaw.text
        finding = fatal(
            CONFIG_INVALID, summary, [where] if where else [], by_hand(flaw.fix, *show_line(where)), node, subject
        )
        yield _restorable(finding, where, node)
    for name in PATH_FLAGS:
        if (flag := flag_of(config, name)) and flag["value"] in facts["absent"]:
            path, fix = flag["value"], Fix(f"Restore {flag['value']}, or drop both credential provider flags.")
            yield fatal(
                CONFIG_MISSING, f"{path} does not exist", [f"{flag['origin']}: --{name} names it"], fix, node, path
            )
    yield from _unjudged_gates(node, config)


def fatal(rule: Rule, summary: str, evidence: list[str], fix: Fix, node: Node, subject: str) -> Finding:
    """Where the unit changed on disk, the next boot is judged apart."""
    when = moments(now=True, next_boot=not node.kubelet["config_at_boot"])
    return Finding(rule, "blocker", summary, evidence, fix, when, stops_start=True, subject=subject)


def _restorable(finding: Finding, where: str, node: Node) -> Finding:
    return with_restoring(replace(finding, file=re.sub(r":\d+$", "", where)), node)


def _from_problem(problem: Problem, node: Node) -> Finding:
    where, text = problem["where"], problem["text"]
    if problem["kind"] == "unreadable":
        return unknown(CONFIG_INVALID, text)
    if problem["kind"] == "invalid":
        return fatal(
            CONFIG_INVALID,
            f"{text} ({where})",
            [where],
            by_hand(f"Correct {where}.", *show_line(where)),
            node,
            f"{where}: {text}",
        )
    if not node.has_kubelet:
        fix = Fix("Nothing: `kubeadm init` or `kubeadm join` writes it.")
        return Finding(
            CONFIG_MISSING, "info", f"the kubelet waits for {where}: this node has not joined yet", [text], fix
        )
    fix = Fix(f"Restore {where} from a backup or a like node.{_HOW_TO_RESTORE[installer_of(node)]}")
    if installer_of(node) == "kubeadm" and node.config and where == node.config["file"]:
        # kubeadm insists on a file to back up.
        rewrite = on_node("touch {} && kubeadm upgrade node phase kubelet-config", where)
        fix = replace(fix, commands=(rewrite, KUBELET_RESTART))
    return fatal(CONFIG_MISSING, f"{where} does not exist", [text], fix, node, where)


def _from_stray(stray: StrayKey, node: Node) -> Finding:
    key, where = stray["key"], stray["where"]
    if stray["kind"] == "repeated":
        summary, fix = f"{key} is set twice, and only the last counts", "Merge the two."
    elif key in schema.TYPES:
        release = ".".join(map(str, schema.added_in(key)))
        summary, fix = f"the kubelet ignores {key} before {release}", f"Until {release}, use a flag or remove it."
    elif meant := schema.likely_meant(key):
        summary, fix = f"{key} is no setting of the kubelet; did you mean {meant}?", f"Write {meant}, or remove it."
    elif _is_beyond_the_tables(node):
        fix = "Nothing, if the kubelet logs no `strict decoding failed`."
        return Finding(CONFIG_INVALID, "info", f"{key} is not known here, and may be new ({where})", [where], Fix(fix))
    else:
        summary, fix = f"{key} is no setting of the kubelet, which ignores it", f"Remove {key}."
    return Finding(CONFIG_INVALID, "warning", f"{summary} ({where})", [where], Fix(fix), subject=key)


def _origin(flaw: Flaw, config: Config) -> str:
    if flag := flag_of(config, flaw.key.removeprefix("--")):
        return flag["origin"]
    # A flag sets a map whole, over the file's entries.
    parent = config["origins"].get(flaw.key.partition(".")[0], "")
    origin = parent if " (--" in parent else config["origins"].get(flaw.key, config["file"] or "")
    return origin.replace(" (--", ", --").removesuffix(")")


def _is_beyond_the_tables(node: Node) -> bool:
    return node.version is not None and node.version[:2] > versions.NEWEST_KNOWN


def _unjudged_gates(node: Node, config: Config) -> Iterator[Finding]:
    target, gates = node.intent.target, gates_of(config)
    if not target or (node.version and node.version[:2] >= target[:2]):
        return
    if not gates and target[:2] > versions.NEWEST_KNOWN:
        summary = (
            f"the version rules end at {Version(*versions.NEWEST_KNOWN).release}, so more may stop {target.release}"
        )
        yield Finding(CONFIG_INVALID, "info", summary, (), Fix("Read its release notes."), ("target_version",))
    elif gates and not all(versions.is_within(version, versions.GATES_KNOWN) for version in (node.version, target)):
        known = " to ".join(".".join(map(str, release)) for release in versions.GATES_KNOWN)
        summary = f"feature gates are known from {known} only, so {target.release} may reject more of them"
        fix = Fix("Look each gate up in the release notes.")
        yield Finding(CONFIG_INVALID, "warning", summary, [f"set here: {', '.join(gates)}"], fix, ("target_version",))


FILES = Check("kubelet_files", (CONFIG_MISSING, CONFIG_INVALID), no_facts, check_files, lambda node: bool(node.config))
VALUES = Check(
    "kubelet_values", (CONFIG_INVALID,), gather, check_values, lambda node: node.has_kubelet and bool(node.config)
)

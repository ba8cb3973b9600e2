"""swap.active: swap that stops a kubelet, now or after the next boot."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.topics.swap.probe import Swap, probe_swap
from ....module_utils.topics.swap.source import Source
from ....module_utils.topics.swap.usage import DEFAULT_RESERVE_MIB, MIB, lack_of_headroom
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, Installer, automatic, moments
from ...model.fixer import Remedy
from ...node import eviction
from ...node.check import Check, UnderKubespray
from ...node.install_plan import variable
from ...node.kubelet.config import lookup
from ...node.node import Node
from ...node.snippets import HIDE_SWAP
from ...node.survey import Survey
from .rules import ACTIVE, SWAPOFF

_NOT_AT_EACH_BOOT = ("absent_file", "cloud_init", "resource_disk")


def gather(survey: Survey, node: Node) -> Swap:
    return survey.ask(probe_swap)


def check(swap: Swap, node: Node) -> Iterator[Finding]:
    if not (swap["usage"]["areas"] or swap["sources"] or swap["unread"]) or tolerated_by(node):
        return
    wished_by = wished_for_by(node)
    for finding in _findings(swap, node):
        if not wished_by:
            yield finding
        elif finding.stops_start:
            text = f"The {wished_by} asks for swap, so it stays on. Run Kubespray to give the kubelet that setting."
            yield replace(finding, fix=Fix(text, "inventory"))
    if swap["unread"]:
        raise Undecidable(swap["unread"])


def tolerated_by(node: Node) -> str | None:
    """Name the place that lets this kubelet run with swap."""
    # A kubelet that waits for kubeadm has no configuration yet, but may have the flag.
    is_rewritten = node.has_kubelet and node.awaits_installer
    if node.config and not is_rewritten and lookup(node.config["settings"], "failSwapOn") is False:
        return node.config["origins"]["failSwapOn"]
    setting = node.sourced_setting("failSwapOn")
    return None if setting.value else setting.source


def wished_for_by(node: Node) -> str | None:
    stated = node.intent.stated("kubelet_fail_swap_on")
    return stated.source if stated and not stated.value else None


def reserve_mib(node: Node, memory: int) -> int:
    """Return the available memory below which the kubelet evicts pods."""
    with contextlib.suppress(Undecidable):
        if threshold := eviction.threshold(node, "memory.available", memory):
            return int(threshold.level / MIB)
    return DEFAULT_RESERVE_MIB


def _findings(swap: Swap, node: Node) -> Iterator[Finding]:
    areas = swap["usage"]["areas"]
    returning = [source for source in swap["sources"] if source["kind"] not in _NOT_AT_EACH_BOOT]
    if areas or returning:
        if areas:
            names = ", ".join(area["name"] for area in areas)
            what = "the host's swap shows in this container" if node.container else f"swap is on ({names})"
        else:
            what = f"swap returns from {returning[0]['where']}" + (
                f" (and {more} more)" if (more := len(returning) - 1) else ""
            )
        evidence = [
            *(f"/proc/swaps: {area['name']}, {area['used'] // MIB} MiB in use" for area in areas),
            *map(_evidence, returning),
            f"failSwapOn: {node.sourced_setting('failSwapOn').source}",
        ]
        summary = f"{what} and failSwapOn is true"
        yield Finding(
            ACTIVE, "blocker", summary, evidence, _fix(swap, node), moments(areas, returning), stops_start=True
        )
    for source in swap["sources"]:
        if source["kind"] == "absent_file":
            summary = f"fstab lists the swap file {source['name']}, which will stop the kubelet if it is ever created"
            fix = automatic("Mark the line noauto.", _remedy(swap, node))
            yield Finding(ACTIVE, "warning", summary, [_evidence(source)], fix, ("next_boot",))
        elif source["kind"] == "cloud_init":
            fix = Fix("Take swap out of the instance's user data; nothing on the node outranks that.")
            summary = "cloud-init will set up swap again on a new or re-imaged instance"
            yield Finding(ACTIVE, "info", summary, [_evidence(source)], fix, ("next_boot",))
    if evidence := [_evidence(source) for source in swap["sources"] if source["kind"] == "resource_disk"]:
        summary = "cloud-init will switch swap on again when Azure renews the resource disk, as after a deallocation"
        fix = Fix("Take swap out of the user data and /etc/cloud/cloud.cfg.d, and then delete its line from fstab.")
        yield Finding(ACTIVE, "warning", summary, evidence, fix, ("next_boot",), subject="resource_disk")


def _fix(swap: Swap, node: Node) -> Fix:
    if node.container:
        hide = f"hide swap from this guest ({HIDE_SWAP[node.platform]}), or " if node.platform in HIDE_SWAP else ""
        return Fix(f"On the host, {hide}switch swap off.", "host")
    if swap["unread"]:
        return Fix(f"What brings swap back at boot could not be read ({swap['unread']}). Clear that first.")
    usage, sources = swap["usage"], swap["sources"]
    stoppable = any(source["kind"] in ("fstab", "gpt", "unit", "setting") for source in sources)
    by_hand = [source["where"] for source in sources if source["kind"] == "manual"]
    obstacle = lack_of_headroom(usage, reserve_mib(node, usage["memory"]) * MIB)
    if any(area["deleted"] for area in usage["areas"]):
        obstacle = "a swap file was deleted while in use"
    can_switch_off = bool(usage["areas"]) and not obstacle
    steps = [
        "Keep swap from returning at boot." if stoppable else "",
        "Switch it off." if can_switch_off else "",
        f"Drain or reboot the node, since swapoff is not safe: {obstacle}." if obstacle else "",
        f"By hand, stop its return from {', '.join(by_hand)}." if by_hand else "",
    ]
    text = " ".join(filter(None, steps))
    if stoppable or can_switch_off:
        return automatic(text, _remedy(swap, node), partial=bool(obstacle))
    return Fix(text)


def _remedy(swap: Swap, node: Node) -> Remedy:
    return Remedy(SWAPOFF, {"reserve_mib": reserve_mib(node, swap["usage"]["memory"])})


def _evidence(source: Source) -> str:
    return f"{source['where']}: {source['text']}"


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    """It runs `swapoff -a` and masks swap.target, which stops no service that sets swap up by itself."""
    if not variable(node, "kubelet_fail_swap_on"):
        return "fixes"
    if finding.subject == "resource_disk":
        return None
    if node.container:
        return "fails"
    swap = node.section(CHECK)
    returns = any(
        each["kind"] in ("setting", "manual") or each["name"].endswith(".service") for each in swap["sources"]
    )
    return "breaks" if returns or swap["unread"] else "fails" if finding.fix.partial else "fixes"


CHECK = Check("swap", (ACTIVE,), gather, check)
KUBESPRAY = UnderKubespray((ACTIVE,), _under_kubespray)

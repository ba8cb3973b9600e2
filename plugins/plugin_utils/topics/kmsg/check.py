"""kmsg.*: the kubelet must be able to open /dev/kmsg, and sees OOM kills only if that is the kernel's log."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.topics.kmsg.probe import Kmsg, probe_kmsg
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, automatic, moments
from ...model.fixer import Remedy
from ...node import user_namespace
from ...node.check import Check
from ...node.kubelet import versions
from ...node.node import Node
from ...node.snippets import PASS_KMSG
from ...node.survey import Survey
from .rules import MAKE_DEVICE, MISSING, UNREADABLE, WRONG_DEVICE


def gather(survey: Survey, node: Node) -> Kmsg:
    return survey.ask(probe_kmsg)


def check(kmsg: Kmsg, node: Node) -> Iterator[Finding]:
    state, at_boot = kmsg["state"], kmsg["at_boot"]
    if state == "unreadable" and not node.system["is_root"]:
        raise Undecidable("only root may open /dev/kmsg")
    if state == at_boot == "right" or user_namespace.forgives_kernel_errors(node):
        return
    evidence = [f"/dev/kmsg is {kmsg['found']}"]
    if at_boot == "wrong":
        evidence.append(f"{kmsg['at_boot_source']} makes it something other than the kernel's log at boot")
    fix = _fix(kmsg, node)
    if state == "unreadable":
        summary = f"/dev/kmsg does not open: {kmsg['error']}"
        yield _fatal(node, Finding(UNREADABLE, "warning", summary, evidence, fix))
    elif "missing" in (state, at_boot):
        summary = "/dev/kmsg is missing" if state == "missing" else "nothing creates /dev/kmsg when this guest starts"
        when = moments(state == "missing", at_boot == "missing")
        yield _fatal(node, Finding(MISSING, "warning", summary, evidence, fix, when))
    if "wrong" in (state, at_boot):
        what = f"is {kmsg['found']}" if state == "wrong" else "will be replaced at boot"
        spins = ", and journald may spin on it" if kmsg.get("is_console") else ""
        summary = f"/dev/kmsg {what}, so the kubelet misses OOM kills{spins}"
        when = moments(state == "wrong", at_boot == "wrong")
        yield Finding(WRONG_DEVICE, "warning", summary, evidence, fix, when)


def _fatal(node: Node, finding: Finding) -> Finding:
    is_spared = node.version is not None and node.version < versions.KMSG_REQUIRED
    return finding if is_spared else replace(finding, severity="blocker", stops_start=True)


def _fix(kmsg: Kmsg, node: Node) -> Fix:
    if kmsg["state"] == "right":
        return automatic("Have each boot create the device.", Remedy(MAKE_DEVICE))
    if kmsg["device_opens"] is not False and kmsg["is_replaceable"]:
        return automatic("Create character device 1:11 there, now and at each boot.", Remedy(MAKE_DEVICE))
    if node.container:
        snippet = PASS_KMSG.get(node.platform, "character device 1:11")
        text = f"On the host, pass and allow the device, then restart this guest ({snippet})."
        restricted = " The host also needs kernel.dmesg_restrict = 0." if node.system["user_namespace"] else ""
        return Fix(text + restricted + user_namespace.advice(node), "host")
    if kmsg["device_opens"] is False:
        return Fix("Find what denies root the device: a security module, or a device rule of systemd.")
    return Fix("Unmount or remove what is at /dev/kmsg, and run remediate again.")


CHECK = Check("kmsg", (MISSING, UNREADABLE, WRONG_DEVICE), gather, check)

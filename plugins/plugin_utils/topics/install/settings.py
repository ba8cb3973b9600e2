"""Kubespray's own changes to the kernel, where they fail or undo what the node needs."""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils.formats.sysctl_conf import dotted, names_of, same_value
from ...model.findings import Finding, Fix
from ...node.check import Check, no_facts
from ...node.install_plan import refused, variable
from ...node.node import Node
from ..kernel_modules import check as modules_check
from ..kernel_modules import rules as modules
from ..sysctl import rules as sysctl
from ..sysctl.facts import IPV4_FORWARDING, IPV6_FORWARDING, KUBELET_VALUES
from .rules import INVENTORY_INVALID


def check(_: None, node: Node) -> Iterator[Finding]:
    if node.intent.in_kubespray_groups:
        yield from _additional_sysctls(node)
        yield from _bridge_filter(node)


def _additional_sysctls(node: Node) -> Iterator[Finding]:
    """It writes these after its own, into the same file."""
    listed = variable(node, "additional_sysctl")
    if not isinstance(listed, list) or not all(map(_is_setting, listed)):
        summary = "additional_sysctl must be a list, each item with a name and a value"
        yield refused(INVENTORY_INVALID, summary, Fix("Correct that.", "inventory"))
        return
    values = {dotted(str(each["name"])): each["value"] for each in listed}
    for switch, rule, wanted in (
        ("kubelet_protect_kernel_defaults", sysctl.KERNEL_DEFAULTS, KUBELET_VALUES),
        ("ipv4_stack", sysctl.NETWORK, dict.fromkeys(names_of(IPV4_FORWARDING), "1")),
        ("ipv6_stack", sysctl.NETWORK, {IPV6_FORWARDING: "1"}),
    ):
        for key in sorted(wanted.keys() & values.keys()) if variable(node, switch) else ():
            value = str(int(values[key]) if isinstance(values[key], bool) else values[key])
            if not same_value(value, wanted[key]):
                summary = f"additional_sysctl sets {key} to {value}, and with {switch} it must be {wanted[key]}"
                yield refused(rule, summary, Fix(f"Take {key} out of additional_sysctl.", "inventory"))


def _is_setting(item: object) -> bool:
    return isinstance(item, dict) and "name" in item and "value" in item


def _bridge_filter(node: Node) -> Iterator[Finding]:
    module = node.section(modules_check.CHECK)["modules"]["br_netfilter"]
    if module["state"] == "available" and module["denied_by"] and module.get("modprobe_fails"):
        summary = "br_netfilter is denied by policy, and Kubespray loads it for every network plugin"
        yield refused(modules.MISSING, summary, Fix("Lift that policy, if it may be."), module["denied_by"])


CHECK = Check(
    "kernel_settings",
    (sysctl.KERNEL_DEFAULTS, sysctl.NETWORK, modules.MISSING, INVENTORY_INVALID),
    no_facts,
    check,
    preflight_only=True,
)

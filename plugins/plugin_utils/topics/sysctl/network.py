"""sysctl.network: forwarding, and the filtering of bridged traffic."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....module_utils.topics.sysctl.probe import Sysctl
from ...model.findings import Finding, Fix, Installer, Severity, automatic, moments
from ...model.fixer import Remedy
from ...node.check import Check, UnderKubespray
from ...node.node import Node
from ...node.snippets import SET_SYSCTL
from ...node.survey import Survey
from ..kernel_modules.needs import bridge_filtering
from . import facts as shared
from .facts import IPV4_BRIDGE, IPV4_FORWARDING, IPV6_BRIDGE, IPV6_FORWARDING, Sysctls
from .rules import NETWORK, SET_SYSCTLS


class _Need(NamedTuple):
    harm: str
    source: str = ""
    is_certain: bool = True


def gather(survey: Survey, node: Node) -> Sysctls:
    return shared.ask_sysctls(survey, *shared.NETWORK_KEYS)


def check(sysctls: Sysctls, node: Node) -> Iterator[Finding]:
    # A distribution sets them all as it starts.
    if node.distribution and not node.kubelet_is_running:
        return
    needs = _needs(node)
    faults = {key: when for key in needs if (when := moments(*_is_wrong(key, sysctls[key], node)))}
    fixable = [key for key, when in faults.items() if _is_fixable(key, sysctls[key], "now" in when, node)]
    keys = [*fixable, *([IPV6_BRIDGE] if IPV4_BRIDGE in fixable else [])]
    remedy = Remedy(SET_SYSCTLS, {"values": dict.fromkeys(keys, "1")})
    for key, when in faults.items():
        sysctl, need = sysctls[key], needs[key]
        is_off = "now" in when and not _awaits_module(key, sysctl)
        if is_off:
            summary = f"{key} is {sysctl['value'] or 'missing'}, so {need.harm}"
        elif "now" in when:
            summary = f"{key} does not exist until br_netfilter is loaded, and no file sets it to 1"
        elif sysctl["at_boot"]:
            summary = f"{key} will be {sysctl['at_boot']['value']} after a reboot, so {need.harm}"
        else:
            summary = f"{key} is on, but no file sets it at boot"
        evidence = list(filter(None, [shared.evidence_of(key, sysctl), need.source]))
        fix = automatic("Set it to 1, now and at boot.", remedy) if key in fixable else _other_fix(key, sysctl, node)
        severity: Severity = "blocker" if is_off and need.is_certain else "warning"
        yield Finding(NETWORK, severity, summary, evidence, fix, when, subject=key)
    yield from shared.undone_by_reload(NETWORK, sysctls, dict.fromkeys(needs, "1"))


def _needs(node: Node) -> dict[str, _Need]:
    needs = {}
    bridging = bridge_filtering(node)
    for variable, by_default, forwarding, bridge in (
        ("ipv4_stack", True, IPV4_FORWARDING, IPV4_BRIDGE),
        ("ipv6_stack", False, IPV6_FORWARDING, IPV6_BRIDGE),
    ):
        stated = node.intent.stated(variable)
        if stated.value if stated else by_default:
            needs[forwarding] = _Need("pods reach nothing beyond this node", stated.source if stated else "")
            if bridging:
                harm = f"Services fail between pods of this node under {bridging.by}"
                needs[bridge] = _Need(harm, bridging.source, bridging.is_certain)
    if node.forwards_per_interface:
        needs.pop(IPV4_FORWARDING, None)
    return needs


def _awaits_module(key: str, sysctl: Sysctl) -> bool:
    return sysctl["value"] is None and key in (IPV4_BRIDGE, IPV6_BRIDGE)


def _is_wrong(key: str, sysctl: Sysctl, node: Node) -> tuple[bool, bool]:
    """Return whether a key is wrong now, and at the next boot."""
    at_boot = shared.is_wrong_at_boot(key, sysctl, "1")
    if _awaits_module(key, sysctl):
        # The module has a finding of its own. This one sees to it that the same run persists the key.
        return not node.distribution and (at_boot or sysctl["at_boot"] is None), at_boot and not node.distribution
    # Where /proc/sys is read-only, no file in a guest has any effect.
    is_ours_at_boot = not node.distribution and (sysctl["writable"] or not node.container)
    return sysctl["value"] in (None, "0"), at_boot and is_ours_at_boot


def _is_fixable(key: str, sysctl: Sysctl, is_wrong_now: bool, node: Node) -> bool:
    if _awaits_module(key, sysctl) or not is_wrong_now:
        return shared.can_persist(sysctl)
    return sysctl["value"] is not None and (sysctl["writable"] or not node.system["is_root"])


def _other_fix(key: str, sysctl: Sysctl, node: Node) -> Fix:
    if sysctl["value"] is None and not _awaits_module(key, sysctl):
        return Fix("Boot with that IP family enabled, or take it out of the inventory.")
    if sysctl["value"] != "0":
        return shared.edit_by_hand({key: sysctl})
    if node.container:
        snippet = SET_SYSCTL.get(node.platform, "{key} = 1").format(key=key)
        return Fix(f"/proc/sys is read-only here. On the host, start this guest with {snippet}.", "host")
    return Fix("Mount /proc/sys writable, and run remediate again.")


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    return shared.under_kubespray(finding, node.section(CHECK), dict.fromkeys(shared.NETWORK_KEYS, "1"))


CHECK = Check("network_sysctls", (NETWORK,), gather, check)
KUBESPRAY = UnderKubespray((NETWORK,), _under_kubespray)

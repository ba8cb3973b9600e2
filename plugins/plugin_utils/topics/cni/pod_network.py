"""Would the network's plugins give a new pod its address?"""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils.topics.cni.probe import PodNetwork, Range, probe_pod_network
from ...model.command import Command, on_controller, on_node
from ...model.findings import Finding, Fix, Severity, automatic, by_hand
from ...model.fixer import Fixer, Remedy
from ...node.check import Check
from ...node.commands import mend_program
from ...node.liveness import is_starting, node_object
from ...node.node import Node
from ...node.survey import Survey
from ..apiserver.rules import BYPASS_FOR_RUNTIME, PROXY_FAILS
from ..health.rules import PODS_FAILING
from . import rules

_NEARLY = 0.9
_AGENTS = {"calico": "calico-node", "cilium": "cilium"}


def gather(survey: Survey, node: Node) -> PodNetwork | None:
    runtime = node.runtime
    return survey.ask(
        probe_pod_network,
        directory=runtime["cni_directory"],
        programs=runtime["cni_bin_directories"],
        socket=runtime["socket"],
    )


def check(network: PodNetwork | None, node: Node) -> Iterator[Finding]:
    if network is None:
        return
    yield from _of_plugins(network, node)
    for addresses in network["ranges"]:
        yield from _of_range(addresses, network["lease_folder"], node)
    if (bridge := network["bridge"]) and bridge["address"] not in (None, bridge["wanted"]):
        summary = f"pods get no network: {bridge['name']} has the address {bridge['address']}, not {bridge['wanted']}"
        fix = _repair(rules.READDRESS, rules.BRIDGE_ADDRESS.advice.text, node)
        yield Finding(rules.BRIDGE_ADDRESS, "blocker", summary, [network["path"]], fix)
    if network["ipv6_off"]:
        summary = f"pods get no network: {network['path']} has an IPv6 range, and {network['ipv6_off']}"
        switch_on = on_node("sysctl -w net.ipv6.conf.all.disable_ipv6=0 net.ipv6.conf.default.disable_ipv6=0")
        at_boot = on_node("find /etc/sysctl.conf /etc/sysctl.d -type f -exec grep -H disable_ipv6 {{}} + || true")
        fix = by_hand(f"{rules.IPV6_OFF.advice.text} Also take out what switches it off at boot.", switch_on, at_boot)
        yield Finding(rules.IPV6_OFF, "blocker", summary, (), fix)
    if servers := network.get("proxied"):
        yield _proxied(servers, network["path"], node)
    yield from _of_agent(network, node)


def _repair(fixer: Fixer, text: str, node: Node) -> Fix:
    args = {"directory": node.runtime["cni_directory"], "socket": node.runtime["socket"]}
    return automatic(text, Remedy(fixer, args)) if args["socket"] else Fix(text)


def _proxied(servers: list[str], path: str, node: Node) -> Finding:
    service = node.runtime["services"].get(node.runtime["name"] or "")
    fix = Fix(f"Add {', '.join(servers)} to the runtime's NO_PROXY, and restart it.")
    if service:
        args = {"name": service["unit"]["name"], "servers": servers, "restart": True, "socket": node.runtime["socket"]}
        along = node.kubelet["unit"]["name"] in service["unit"]["dependents"]
        fix = automatic(fix.text, Remedy(BYPASS_FOR_RUNTIME, args, takes_kubelet_along=along))
    summary = f"the network plugin's calls to {servers[0]} go to the runtime's proxy"
    return Finding(PROXY_FAILS, "warning", summary, [path], fix, subject="runtime", explains=(PODS_FAILING,))


def _of_plugins(network: PodNetwork, node: Node) -> Iterator[Finding]:
    for name, plugin in network["plugins"].items():
        if plugin["defect"]:
            summary = f"pods get no network: {plugin['path']} {plugin['defect']}"
            yield Finding(
                rules.MISSING,
                "blocker",
                summary,
                (),
                by_hand(
                    f"Install {name} again, built for this machine.",
                    *mend_program(node, plugin["path"], plugin["defect"]),
                ),
                subject=name,
            )
    unfit = {
        name: each["versions"]
        for name, each in network["plugins"].items()
        if each["versions"] and network["version"] not in each["versions"]
    }
    if unfit:
        summary = f"pods get no network: {next(iter(unfit))} does not know cniVersion {network['version']}"
        evidence = [network["path"], *(f"{name} knows {', '.join(versions)}" for name, versions in unfit.items())]
        known = set.intersection(*(set(each["versions"]) for each in network["plugins"].values() if each["versions"]))
        edit = f's/"cniVersion": *"[^"]*"/"cniVersion": "{max(known, default="")}"/'
        steps = [on_node("sed -i {} {}", edit, network["path"])] if known else []
        yield Finding(rules.VERSION, "blocker", summary, evidence, by_hand(rules.VERSION.advice.text, *steps))


def _of_range(addresses: Range, folder: str, node: Node) -> Iterator[Finding]:
    if addresses["leased"] < addresses["size"] * _NEARLY:
        return
    severity: Severity = "blocker" if addresses["leased"] >= addresses["size"] else "warning"
    summary = f"{addresses['leased']} of the {addresses['size']} pod addresses in {addresses['subnet']} are leased"
    if addresses["leaked"]:
        fix = _repair(rules.FREE_LEASES, f"In {folder}, free each lease that no sandbox holds.", node)
        yield Finding(
            rules.ADDRESSES_LEAKED, severity, f"{summary}, {addresses['leaked']} of them to no pod", [folder], fix
        )
    else:
        yield Finding(
            rules.ADDRESSES_EXHAUSTED, severity, summary, [folder], Fix(rules.ADDRESSES_EXHAUSTED.advice.text)
        )


def _of_agent(network: PodNetwork, node: Node) -> Iterator[Finding]:
    # After a boot, the kubelet has yet to start the agent.
    severity: Severity = "unknown" if is_starting(node) else "blocker"
    if network["absent_agent"]:
        summary = f"pods get no network: {network['absent_agent']}"
        yield Finding(
            rules.AGENT_DOWN,
            severity,
            summary,
            [network["path"]],
            by_hand(rules.AGENT_DOWN.advice.text, *_new_agent(network["absent_agent"])),
        )
    for path, left in network["token_ends"].items():
        if left < 0:
            summary = f"pods get no network: the token in {path} expired {-left / 3600:.0f} hours ago"
            yield Finding(
                rules.TOKEN_EXPIRED, severity, summary, (), by_hand(rules.TOKEN_EXPIRED.advice.text, *_new_agent(path))
            )
    if network["needs_pod_range"] and (known := node_object(node)) and not known["pod_ranges"]:
        summary, fix = f"the Node has no podCIDR, which {network['path']} needs", Fix(rules.NO_POD_RANGE.advice.text)
        yield Finding(rules.NO_POD_RANGE, severity, summary, (), fix, explains=(rules.MISSING,))


def _new_agent(clue: str) -> list[Command]:
    delete = "kubectl delete pod -A -l k8s-app={} --field-selector spec.nodeName={name}"
    return [on_controller(delete, label) for word, label in _AGENTS.items() if word in clue.lower()]


def _applies(node: Node) -> bool:
    return node.kubelet_is_running and not node.runtime["is_dockershim"]


_RULES = (
    rules.VERSION,
    rules.ADDRESSES_LEAKED,
    rules.ADDRESSES_EXHAUSTED,
    rules.BRIDGE_ADDRESS,
    rules.IPV6_OFF,
    rules.AGENT_DOWN,
    rules.TOKEN_EXPIRED,
    rules.NO_POD_RANGE,
)
CHECK = Check("pod_network", _RULES, gather, check, applies=_applies)

"""Does the resolv.conf that the kubelet hands to CoreDNS send CoreDNS's queries back to itself?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.change.guards import belongs_to_package
from ....module_utils.formats import garbled
from ....module_utils.formats.address import Address, parse_address
from ....module_utils.topics.dns.probe import (
    HOST_FILE,
    RESOLVED_UPLINKS,
    UPLINK_FILES,
    Nameserver,
    ResolvConf,
    Resolvers,
    probe_resolvers,
)
from ...model.command import on_controller
from ...model.findings import Finding, Fix, automatic
from ...model.intent import Sourced
from ...node.check import Check
from ...node.fixers import kubelet_edit
from ...node.installers import installer_of
from ...node.kubelet.config import is_from_flag
from ...node.node import Node
from ...node.survey import Survey
from ..health.rules import PODS_FAILING
from ..kubelet import rules as kubelet
from .rules import LOOP

_SHOWS_AS = (PODS_FAILING,)

# pkg/kubelet/network/dns/dns.go drops the rest.
_MOST_NAMESERVERS = 3
_KUBESPRAY_PICKS_UPLINKS = ("Ubuntu 18", "Ubuntu 20", "Ubuntu 22", "Ubuntu 24", "Fedora")
_RECREATE = (
    "Then re-create the CoreDNS pods, which keep their old file: kubectl -n kube-system rollout restart deploy/coredns."
)
_KUBEADM_UNDOES = " `kubeadm upgrade` undoes this in config.yaml, unless the ConfigMap kubelet-config has it too."


def gather(survey: Survey, node: Node) -> Resolvers:
    at_boot = node.kubelet["config_at_boot"]
    nodes = [node, replace(node, after_boot=True)] if at_boot and not at_boot["problems"] else [node]
    paths = sorted({each.setting("resolvConf") for each in nodes} - {""})
    return survey.ask(probe_resolvers, paths=paths, kubelet_root=node.root_dir)


def check(facts: Resolvers, node: Node) -> Iterator[Finding]:
    chosen = _chosen(facts, node)
    if chosen is None:
        return
    if chosen.value and chosen.value not in facts["files"]:
        summary = f"pods will get {chosen.value}, which can be judged only once the kubelet names it"
        yield Finding(LOOP, "info", summary, [chosen.source], Fix("Audit again after the install."))
    elif fault := _fault(facts, chosen, node):
        if node.has_kubelet:
            yield fault
        else:
            summary = f"once a kubelet is installed: {fault.summary}"
            yield replace(
                fault, severity="warning", summary=summary, at_install="blocker" if fault.blocks_now else None
            )
    if chosen.value in facts["files"]:
        yield from _bad_lines(facts["files"][chosen.value], chosen.value)


def pod_nameservers(file: ResolvConf) -> list[Nameserver]:
    return (file["nameservers"] or [])[:_MOST_NAMESERVERS]


def looping(file: ResolvConf, cluster_dns: list[str]) -> list[Nameserver]:
    """Inside its pod, a loopback address is CoreDNS itself."""
    own = set(map(_address, cluster_dns))
    return [
        server
        for server in pod_nameservers(file)
        if (address := _address(server["address"]))
        and (address.is_loopback or address.is_unspecified or address in own)
    ]


def _bad_lines(file: ResolvConf, path: str) -> Iterator[Finding]:
    faults = {
        f"{path}:{each['line']}": "no IP address" for each in pod_nameservers(file) if not _address(each["address"])
    }
    if file["garbled_in"]:
        faults[file["garbled_in"]] = garbled.WHY
    for where, fault in faults.items():
        yield Finding(
            LOOP, "warning", f"{where} gives pods no nameserver: it has {fault}", [where], Fix(f"Correct {where}.")
        )


def _address(text: str) -> Address | None:
    address = parse_address(text)
    return getattr(address, "ipv4_mapped", None) or address


def _chosen(facts: Resolvers, node: Node) -> Sourced | None:
    """Return the file that pods get, or will get from the installer. None where a distribution picks a sound one."""
    if not node.awaits_installer:
        chosen, is_set = node.sourced_setting("resolvConf"), node.config and "resolvConf" in node.config["origins"]
        # What a distribution generated at an earlier start may be out of date.
        is_picked = node.distribution and not (is_from_flag(chosen.source) or (is_set and node.kubelet_is_running))
        return None if is_picked else chosen
    if node.intent.in_kubespray_groups:
        if node.system["os"].startswith(_KUBESPRAY_PICKS_UPLINKS):
            return Sourced(RESOLVED_UPLINKS, f"Kubespray's choice on {node.system['os']}")
        return node.intent.kubespray("kube_resolv_conf")
    writer = facts["files"][RESOLVED_UPLINKS]["writer"]
    if writer and writer["active"]:
        return Sourced(RESOLVED_UPLINKS, "kubeadm's choice where systemd-resolved runs")
    return Sourced(HOST_FILE, "the kubelet's default")


def _fault(facts: Resolvers, chosen: Sourced, node: Node) -> Finding | None:
    path, evidence = chosen.value, [f"resolvConf: {chosen.source}"]
    file = facts["files"].get(path)
    if file and file["nameservers"] is None:
        summary = f"no pod can be created: resolvConf names {path}, which does not exist"
        return Finding(
            LOOP, "blocker", summary, evidence, _fix(facts, path, node), subject="absent", explains=_SHOWS_AS
        )
    if file and (where := file["empty_in"]):
        summary = f"no pod can be created: {where} has `nameserver` and no address"
        return Finding(
            LOOP, "blocker", summary, [where, *evidence], Fix(f"Correct {where}."), subject="empty", explains=_SHOWS_AS
        )
    if not _forwards_elsewhere(facts, node) and (loop := _loop(file, path, node)):
        return replace(loop, evidence=[*loop.evidence, *evidence], fix=_fix(facts, path, node))
    if file and file["writer"] and not file["writer"]["enabled"]:
        unit = file["writer"]["unit"]
        summary = f"no pod can be created after a reboot: {unit} writes {file['target']}, and is not enabled"
        return Finding(LOOP, "warning", summary, evidence, Fix(f"Enable {unit}."), ("next_boot",))
    return None


def _loop(file: ResolvConf | None, path: str, node: Node) -> Finding | None:
    fix = Fix("")
    if file is None:
        return Finding(LOOP, "blocker", "CoreDNS loops: an empty resolvConf gives it the nameserver 127.0.0.1", [], fix)
    servers, bad = pod_nameservers(file), looping(file, _cluster_dns(node))
    if not servers:
        return Finding(LOOP, "warning", f"{path} names no nameserver, so CoreDNS has none to forward to", [], fix)
    if not bad:
        return None
    evidence = [f"{path}:{server['line']}: nameserver {server['address']}" for server in bad]
    cause = f"{path} gives it the nameserver {bad[0]['address']}, which leads back to itself"
    if len(bad) == len(servers):
        return Finding(LOOP, "blocker", f"CoreDNS loops: {cause}", evidence, fix)
    # It picks a server at random, so most queries get through and most starts succeed.
    return Finding(LOOP, "warning", f"CoreDNS can loop, and then exits: {cause}", evidence, fix)


def _cluster_dns(node: Node) -> list[str]:
    return list(map(str, node.setting("clusterDNS") or []))


def _forwards_elsewhere(facts: Resolvers, node: Node) -> bool:
    if facts["coredns_reads_file"] is not None and not node.awaits_installer:
        return not facts["coredns_reads_file"]
    upstreams = node.intent.stated("upstream_dns_servers")
    return bool(upstreams and upstreams.value)


def _is_sound(file: ResolvConf, node: Node) -> bool:
    """A file under /run counts only if a service brings it back at boot, and keeps it up to date."""
    addresses = [_address(server["address"]) for server in pod_nameservers(file)]
    reachable = [address for address in addresses if address and not (address.version == 6 and address.is_link_local)]
    writer = file["writer"]
    lasts = writer["enabled"] and writer["active"] if writer else not file["target"].startswith("/run/")
    return bool(reachable) and lasts and not file["empty_in"] and not looping(file, _cluster_dns(node))


def _fix(facts: Resolvers, path: str, node: Node) -> Fix:
    sound = (other for other in (*UPLINK_FILES, HOST_FILE) if other != path and _is_sound(facts["files"][other], node))
    better = next(sound, None)
    wanted = better or "a file of your own that lists this network's real DNS servers"
    if not node.has_kubelet and node.intent.in_kubespray_groups:
        return _for_kubespray(facts, path, wanted, node)
    if not node.has_kubelet:
        return Fix(f"In the KubeletConfiguration that the installer gets, point resolvConf at {wanted}.")
    text = f"Point resolvConf at {wanted}. {_RECREATE}{_KUBEADM_UNDOES * (installer_of(node) == 'kubeadm')}"
    source = node.sourced_setting("resolvConf").source
    is_editable = (
        node.config and (node.config["file"] or "--resolv-conf" in source) and node.kubelet["unit"]["installed"]
    )
    if not better or not is_editable or belongs_to_package(source) or source.startswith("/proc/"):
        return _for_kubespray(facts, path, wanted, node) if installer_of(node) == "kubespray" else Fix(text)
    remedy = kubelet_edit(kubelet.SET_SETTINGS, node, settings={"resolvConf": better})
    fix = automatic(text, remedy, in_kubespray=_in_kubespray(facts, path, better, node))
    recreate = "kubectl -n kube-system delete pod -l k8s-app=kube-dns --field-selector spec.nodeName={name}"
    return replace(fix, commands=[on_controller(recreate)])


def _for_kubespray(facts: Resolvers, path: str, wanted: str, node: Node) -> Fix:
    advice = _in_kubespray(facts, path, wanted, node)
    return Fix(f"{advice[0].upper()}{advice[1:]}.", "manual" if _lacks_resolved(facts, node) else "inventory")


def _in_kubespray(facts: Resolvers, path: str, wanted: str, node: Node) -> str:
    """On some systems it picks the file by include_vars, which outranks the inventory."""
    choose = f"set kube_resolv_conf to {wanted}"
    if node.system["os"].startswith(_KUBESPRAY_PICKS_UPLINKS):
        choose += " with -e (on this system, Kubespray ignores the inventory's)"
    if _lacks_resolved(facts, node):
        return f"enable and start systemd-resolved, or {choose}"
    # Upstream servers end a loop, and make no file.
    is_absent = path in facts["files"] and facts["files"][path]["nameservers"] is None
    return choose if is_absent else f"{choose}, or set upstream_dns_servers"


def _lacks_resolved(facts: Resolvers, node: Node) -> bool:
    is_picked = node.system["os"].startswith(_KUBESPRAY_PICKS_UPLINKS)
    return is_picked and facts["files"][RESOLVED_UPLINKS]["nameservers"] is None


CHECK = Check("dns", (LOOP,), gather, check)

"""Does a rule of the node's own firewall drop the cluster's traffic?"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from itertools import takewhile

from ....module_utils.topics.firewall.probe import LONGEST_RULE, probe_firewall
from ...model.command import on_node
from ...model.findings import Finding, Fix, by_hand
from ...node.check import Check
from ...node.liveness import is_member
from ...node.node import Node
from ...node.survey import Survey
from ..apiserver.check import CHECK as API_SERVER
from ..apiserver.rules import UNREACHABLE
from .rules import PORT_BLOCKED

_PORTS = re.compile(r"(?<!! )(?:--dports? |(?<!-)dport (?!!))(\{[^}]*\}|\S+)")
_DESTINATION = re.compile(r"(?:(?<!!) -d|daddr) ([\da-f.:]+)(?:/32|/128)?(?: |$)")
_DROPS, _ACCEPTS = re.compile(r"-j (DROP|REJECT)|\b(drop|reject)\b"), re.compile(r"-j ACCEPT|\baccept\b")
_INBOUND = re.compile(r"(?i) -A \S*(input|forward|IN_)| iif|saddr")
_NARROWED = re.compile(r" -[si] |saddr|iif|-p udp|udp dport|match-set")
_KUBELET_PORT, _API_PORT = 10250, 6443


def gather(survey: Survey, node: Node) -> list[str]:
    return survey.ask(probe_firewall)


def check(rules: list[str], node: Node) -> Iterator[Finding]:
    attempts = node.section(API_SERVER)["attempts"] if node.has(API_SERVER) else []
    for tried in [each for each in attempts if each["failed"] in ("route", "port")][:1]:
        port = int(tried["server"].rpartition(":")[2])
        on_the_way = [rule for rule in rules if tried["is_local"] or not _INBOUND.search(rule)]
        caught = [rule for rule in on_the_way if _catches(rule, port, tried["addresses"])]
        ahead = takewhile(lambda rule: not _ACCEPTS.search(rule) or _NARROWED.search(rule), caught)
        if culprits := list(filter(_DROPS.search, ahead)):
            summary = f"a firewall rule on this node keeps the kubelet from the API server at {tried['server']}"
            yield Finding(
                PORT_BLOCKED, "blocker", summary, culprits[:3], _deleting(culprits[:3]), explains=(UNREACHABLE,)
            )
            return
    layout = node.kube_platform.layout
    served = {
        _KUBELET_PORT: "kubectl logs and exec",
        **({layout.api_port if layout else _API_PORT: "other nodes"} if node.system["is_control_plane"] else {}),
    }
    for port, who in served.items():
        deciding = [rule for rule in rules if _names(rule, port) and (_DROPS.search(rule) or _ACCEPTS.search(rule))]
        if deciding and _DROPS.search(deciding[0]) and not _NARROWED.search(deciding[0]):
            summary = f"a firewall rule drops port {port}, which {who} need"
            yield Finding(PORT_BLOCKED, "warning", summary, deciding[:1], _deleting(deciding[:1]))


def _deleting(rules: list[str]) -> Fix:
    """nftables deletes by a handle, which only its own listing has. A rule that was cut short cannot be named."""
    text = "Delete that rule, or accept the port ahead of it; also in the file that brings it back at boot."
    try:
        specs = [
            shlex.split(rule)[2:] for rule in rules if rule.startswith("iptables -A ") and len(rule) < LONGEST_RULE
        ]
    except ValueError:
        return Fix(text)
    return by_hand(text, *(on_node("iptables -D" + " {}" * len(spec), *spec) for spec in specs))


def _names(rule: str, port: int) -> bool:
    listed = _PORTS.search(rule)
    ranges = re.findall(r"(\d+)(?:[:-](\d+))?", listed[1]) if listed else []
    return any(int(first) <= port <= int(last or first) for first, last in ranges)


def _catches(rule: str, port: int, addresses: list[str]) -> bool:
    destination = _DESTINATION.search(rule)
    if destination and destination[1] not in addresses:
        return False
    return _names(rule, port) if _PORTS.search(rule) else destination is not None


CHECK = Check("firewall", (PORT_BLOCKED,), gather, check, applies=is_member)

"""Which firewall turns away a forwarded packet that no rule of its names."""

from __future__ import annotations

import itertools
import re
from typing import Iterator, Mapping

from . import systemd
from .host import Host

_REFUSALS = ("drop", "reject", "DROP", "REJECT")
_IPTABLES_ALWAYS = re.compile(r"""^-[PA] (\S+) (?:-m comment --comment (?:"[^"]*"|\S+) )?(?:-[jg] )?(\w\S*)""", re.M)
_NFT_TABLE = re.compile(r"^table ((?:ip6?|inet) \S+) \{(.*?)^\}", re.M | re.S)
_NFT_CHAIN = re.compile(r"^\tchain (\S+) \{(.*?)^\t\}", re.M | re.S)
_NFT_ALWAYS = re.compile(
    r"""(?:^\s*(?:counter packets \d+ bytes \d+ |log |prefix "[^"]*" |level \w+ )*|; policy )"""
    r"(?:(drop|reject)\b|(?:jump|goto) (\S+))",
    re.M,
)


def closed_by(host: Host, interface: str) -> str | None:
    """Name the first that refuses packets which enter and leave by this interface."""
    return next(itertools.chain(_firewalld(host, interface), _iptables(host), _nftables(host)), None)


def _firewalld(host: Host, interface: str) -> Iterator[str]:
    if host.which("firewall-cmd") and systemd.unit(host, "firewalld.service")["active_state"] == "active":
        zone = host.run(["firewall-cmd", f"--get-zone-of-interface={interface}"])
        # With no zone of its own, an interface is not among those that the default zone forwards between.
        settings = "" if zone.code else host.run(["firewall-cmd", f"--info-zone={zone.out.strip()}"]).out
        if not re.search(r"^ +(target: ACCEPT|forward: yes)$", settings, re.M):
            yield "firewalld"


def _iptables(host: Host) -> Iterator[str]:
    for family, legacy in (("iptables", "iptable_filter"), ("ip6tables", "ip6table_filter")):
        for backend, module in (("nft", "nf_tables"), ("legacy", legacy)):
            program = next(filter(host.which, (f"{family}-{backend}", family)), None)
            # A backend that is not loaded has no rules, and asking would load it.
            if program and host.exists(f"/sys/module/{module}"):
                targets: dict[str, list[str]] = {}
                for chain, target in _IPTABLES_ALWAYS.findall(host.run([program, "-S"]).out):
                    targets.setdefault(chain, []).append(target)
                if _refuses("FORWARD", targets):
                    yield family


def _nftables(host: Host) -> Iterator[str]:
    if host.exists("/sys/module/nf_tables") and host.which("nft"):
        for table, body in _NFT_TABLE.findall(host.output(["nft", "list", "ruleset"])):
            chains = dict(_NFT_CHAIN.findall(body))
            targets = {name: list(map("".join, _NFT_ALWAYS.findall(rules))) for name, rules in chains.items()}
            is_closed = any(_refuses(name, targets) for name, rules in chains.items() if " hook forward " in rules)
            if is_closed and table != "inet firewalld":
                yield f"the nftables table {table}"


def _refuses(chain: str, targets: Mapping[str, list[str]]) -> bool:
    """`targets` holds each chain's policy, and where its rules with no condition lead. The kernel allows no loop."""
    return any(target in _REFUSALS or _refuses(target, targets) for target in targets.get(chain, ()))

"""The size at which Proxmox's firewall holds the connection table: it sets that again every ten seconds."""

from __future__ import annotations

import re

from ...host.host import Host

HOST_FIREWALL = "/etc/pve/local/host.fw"
_LEAST, _STEP = 262144, 8192


def held_table_size(host: Host) -> int | None:
    own = _options(host, HOST_FIREWALL)
    uses_nftables = own.get("nftables") and host.exists("/usr/libexec/proxmox/proxmox-firewall")
    if uses_nftables or not _options(host, "/etc/pve/firewall/cluster.fw").get("enable"):
        return None
    return max(_LEAST, (own.get("nf_conntrack_max", 0) + _STEP - 1) // _STEP * _STEP)


def _options(host: Host, path: str) -> dict[str, int]:
    sections = re.findall(r"^\s*\[options\](.*?)(?=^\s*\[|\Z)", (host.read(path) or "").lower(), re.M | re.S)
    return {name: int(value) for name, value in re.findall(r"^\s*(\w+):\s*(\d+)", "".join(sections), re.M)}

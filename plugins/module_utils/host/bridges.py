"""Guards the machines that are bridged through this host."""

from __future__ import annotations

from . import forwarding
from .host import Host

# A virtual machine's tap, a network card, a bond, or a VLAN on one of these.
_SIGNS_OF_MACHINES = ("tun_flags", "device", "bonding", "lower_*")


def harm_of_filtering(host: Host) -> str | None:
    """With br_netfilter, frames between a bridge's ports must pass every forward chain. Say who would suffer."""
    for ports in host.glob("/sys/class/net/*/brif"):
        bridge = ports.split("/")[-2]
        signs = (f"/sys/class/net/{port}/{sign}" for port in host.listdir(ports) for sign in _SIGNS_OF_MACHINES)
        if any(map(host.glob, signs)) and (firewall := forwarding.closed_by(host, bridge)):
            return f"would cut off what is bridged on {bridge}, as {firewall} refuses forwarded packets"
    return None

"""Which unit runs the kubelet. Leftovers are common: RKE2 installs two, and a k3s node may once have had a kubelet."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..host import systemd
from ..host.host import Host
from .platforms import K3S, PLATFORMS, Layout, Platform, recognise, starts_at_boot

_STARTS_K3S = re.compile(r"^ExecStart=\S*/k3s[\s\\]+(server|agent)\b", re.M)


class Choice(NamedTuple):
    unit: systemd.Unit
    platform: Platform
    rivals: list[str]
    """Other units that may as well be the one."""
    others: list[str]
    """Other units that run, try to, or will at boot."""


def choose_unit(host: Host) -> Choice:
    owners = dict.fromkeys(_renamed_k3s_units(host), K3S)
    for platform in PLATFORMS.values():
        if layout := platform.layout:
            owners.update(dict.fromkeys((*layout.workers, *layout.servers), platform))
    units = systemd.units(host, "kubelet.service", *(name for name in owners if systemd.may_know(host, name)))
    best = max(map(_likelihood, units))
    tied = [unit for unit in units if _likelihood(unit) == best]
    if len(tied) > 1 and tied[0]["installed"]:
        traced = {*_last_to_run(host, tied), *_with_data(host)}
        tied = [unit for unit in tied if unit["name"] in traced] or tied
    unit, rivals = tied[0], [other["name"] for other in tied[1:] if other["installed"]]
    others = [each["name"] for each in units if each is not unit and _is_in_use(each)]
    if unit["name"] in owners:
        return Choice(unit, owners[unit["name"]], rivals, others)
    unit["enabled"] = starts_at_boot(host, unit)
    return Choice(unit, recognise(host), rivals, others)


def _is_in_use(unit: systemd.Unit) -> bool:
    return unit["enabled"] or unit["active_state"] in ("active", "activating")


def _likelihood(unit: systemd.Unit) -> tuple[bool, ...]:
    state, is_enabled = unit["active_state"], unit["enabled"]
    is_enabled_distribution = is_enabled and unit["name"] != "kubelet.service"
    return state == "active", is_enabled_distribution, is_enabled, state == "activating", unit["installed"]


def _renamed_k3s_units(host: Host) -> list[str]:
    """Its installer takes a name for the unit."""
    paths = host.glob("/etc/systemd/system/k3s-*.service")
    return [os.path.basename(path) for path in paths if _STARTS_K3S.search(host.read(path) or "")]


def _last_to_run(host: Host, units: list[systemd.Unit]) -> list[str]:
    """By the journal of any boot."""
    stamps = {}
    for unit in units:
        for line in systemd.journal(host, "--output=short-unix", f"--unit={unit['name']}", lines=1):
            if stamp := re.match(r"\d+\.\d+", line):
                stamps[unit["name"]] = float(stamp.group())
    return sorted(stamps, key=stamps.__getitem__)[-1:]


def _with_data(host: Host) -> list[str]:
    return [name for each in PLATFORMS.values() if each.layout for name in _writers(host, each.layout)]


def _writers(host: Host, layout: Layout) -> tuple[str, ...]:
    """A server has a worker's files too."""
    for trace, units in ((layout.server_trace, layout.servers), (layout.paths["kubeconfig"], layout.workers)):
        if host.glob(os.path.join(layout.data_dir, trace)):
            return units
    return ()

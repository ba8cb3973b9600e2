"""Sets kernel settings one by one, and makes them win at boot. Other people's files are never edited or replayed."""

from __future__ import annotations

import os
import re
from functools import partial
from typing import Any, Mapping

from ...change.change import Change
from ...change.undo_log import Step
from ...formats import sysctl_conf
from ...formats.sysctl_conf import same_value
from ...host.bridges import harm_of_filtering
from ...host.errors import NodeError
from ...host.host import Host
from ...node.system import container_of
from .probe import OVERRIDE_FILE, OWN_FILE, Sysctl, probe_sysctl, read_value
from .proxmox import HOST_FIREWALL, held_table_size

SET = Step("sysctl")
_HEADER = b"# Written by kubeready.node: settings that Kubernetes needs.\n"
_IPV6_FORWARDING = "net.ipv6.conf.all.forwarding"
_TABLE_SIZE = "net.netfilter.nf_conntrack_max"
_LEARNED_DEFAULT_ROUTE = 0x50000  # RTF_ADDRCONF | RTF_DEFAULT
# Of all keys, only these are known to belong to a container's own network namespace.
_NAMESPACED = ("net.ipv4.", "net.ipv6.", "net.bridge.")
# These keys appear with a module, which a plan has not loaded.
_MODULES = {"net.bridge.": "br_netfilter", "net.netfilter.nf_conntrack_": "nf_conntrack"}


def ensure_sysctls(change: Change, values: Mapping[str, Any], minimums: Mapping[str, Any]) -> None:
    host = change.host
    floors = _checked(minimums, r"\d+", "a whole number")
    wanted = {**_checked(values, r"[ -~\t]+", "one line of text"), **floors}
    if wanted.get(_IPV6_FORWARDING) == "1":
        wanted = {**_keeping_ipv6_routes(host), **wanted}
    container = container_of(host)
    found = {}
    for key, sysctl in probe_sysctl(host, list(wanted)).items():
        if sysctl["value"] is None and not _module_of(key):
            raise NodeError(f"this kernel has no setting {key}")
        turns_filter_on = key.startswith("net.bridge.bridge-nf-call-") and (sysctl["value"], wanted[key]) == ("0", "1")
        held = held_table_size(host) if key == _TABLE_SIZE else None
        if turns_filter_on and (harm := harm_of_filtering(host)):
            change.leave(f"{key} = 1 {harm}")
        elif held and not _satisfies(str(held), wanted[key], key in floors):
            cure = f"put `nf_conntrack_max: {wanted[key]}` under [OPTIONS] in {HOST_FIREWALL}"
            change.leave(f"Proxmox's firewall holds {key} at {held}: {cure}")
        elif not container or key.startswith(_NAMESPACED):
            found[key] = sysctl
        elif not _satisfies(sysctl["value"], wanted[key], key in floors):
            change.leave(f"this is a container ({container}): set {key} = {wanted[key]} on its host")
    for key in found.keys() & floors.keys():
        wanted[key] = str(max(int(floors[key]), int(found[key]["value"] or 0)))
    _persist(change, found, wanted, floors)
    for key, sysctl in found.items():
        set_now(change, key, sysctl, wanted[key])


def _module_of(key: str) -> str | None:
    return next((module for prefix, module in _MODULES.items() if key.startswith(prefix)), None)


def _checked(settings: Mapping[str, Any], pattern: str, meaning: str) -> dict[str, str]:
    checked = {}
    for key, value in settings.items():
        text = str(int(value) if isinstance(value, bool) else value).strip()
        if not re.fullmatch(r"\w[\w-]*([./][\w@:-]+)+", key, re.ASCII):
            raise NodeError(f"'{key}' is not the name of a kernel setting")
        if not isinstance(value, (str, int)) or not re.fullmatch(pattern, text):
            raise NodeError(f"the value of {key} must be {meaning}")
        checked[sysctl_conf.dotted(key)] = text
    return checked


def _satisfies(value: str | None, wanted: str, is_floor: bool) -> bool:
    if is_floor:
        return value is not None and value.isdigit() and int(value) >= int(wanted)
    return same_value(value, wanted)


def _keeping_ipv6_routes(host: Host) -> dict[str, str]:
    """Forwarding drops the default routes that routers advertised, unless accept_ra is 2. SSH may be using one."""
    routes = [line.split() for line in host.lines("/proc/net/ipv6_route") if line]
    uplinks = {route[9] for route in routes if int(route[8], 16) & _LEARNED_DEFAULT_ROUTE == _LEARNED_DEFAULT_ROUTE}
    keys = [f"net.ipv6.conf.{name.replace('.', '/')}.accept_ra" for name in sorted(uplinks)]
    return {key: "2" for key in keys if read_value(host, key) in ("1", "2")}


def _persist(change: Change, found: dict[str, Sysctl], wanted: dict[str, str], floors: dict[str, str]) -> None:
    files: dict[str, dict[str, str]] = {OWN_FILE: {}, OVERRIDE_FILE: {}}
    for key, sysctl in found.items():
        rival = sysctl["at_boot"]
        if rival is None:
            files[OWN_FILE][key] = wanted[key]
        elif _satisfies(rival["value"], floors.get(key, wanted[key]), key in floors):
            continue
        elif not rival["can_override"]:
            change.leave(f"{rival['where']} sets {key} to {rival['value']} at boot, after any file of ours; change it")
        else:
            file = os.path.basename(rival["where"].rpartition(":")[0])
            is_later = file > os.path.basename(OWN_FILE)
            # Under each name that the rival may use, or systemd could still write its value last.
            names = [key] if rival["key"] == key else sysctl_conf.names_of(key)
            files[OVERRIDE_FILE if is_later else OWN_FILE].update(dict.fromkeys(names, wanted[key]))
            if is_later and file != os.path.basename(OVERRIDE_FILE):
                change.note(f"{rival['where']} sets {key} to {rival['value']}; {OVERRIDE_FILE} now overrides it")
    for path, settings in files.items():
        if settings:
            change.edit(path, partial(_with_values, settings=settings), f"set {', '.join(settings)} at boot")


def _with_values(content: bytes, settings: dict[str, str]) -> bytes:
    return sysctl_conf.with_values(content or _HEADER, settings)


def set_now(change: Change, key: str, sysctl: Sysctl, value: str) -> None:
    host, before = change.host, sysctl["value"]

    def write() -> None:
        try:
            with open(host.path(sysctl_conf.proc_path(key)), "w") as file:
                file.write(f"{value}\n")
        except OSError as error:
            raise NodeError(f"the kernel refuses {key} = {value}: {error.strerror}") from None
        if not same_value(read_value(host, key), value):
            raise NodeError(f"{key} reads {read_value(host, key)} after {value} was written")

    if before is None:
        change.note(f"{key} takes effect once {_module_of(key)} is loaded")
    elif same_value(before, value):
        return
    elif sysctl["writable"]:
        change.act(f"set {key} = {value} (was {before})", SET, {"key": key, "was": before, "value": value}, write)
    else:
        change.leave(f"{key} cannot be written: /proc/sys is read-only")

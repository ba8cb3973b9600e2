"""The container runtimes that are installed, as systemd has them."""

from __future__ import annotations

import re
from typing import TypedDict

from .. import service_command, systemd
from ..change.pending import is_restart_pending
from ..fixes.service import containers_at_risk
from ..formats import flags
from ..host import Host
from .files import RawFile, probe_file

CONTAINERD_CONFIG = "/etc/containerd/config.toml"
_UNITS = {
    "containerd": "containerd.service",
    "crio": "crio.service",
    "docker": "docker.service",
    "cri-dockerd": "cri-docker.service",
}


class Service(TypedDict):
    unit: systemd.Unit
    was_stopped: bool
    restart_pending: bool
    restart_risk: str | None
    """Why running containers would die of a restart."""
    log: list[str]
    """The latest start attempt, if the service is down."""


class Containerd(TypedDict):
    version: str | None
    config: RawFile
    config_is_explicit: bool
    """Named with --config, so that containerd exits without it."""
    flags: dict[str, str]
    """Those that override the file: address, root and state."""


class Runtimes(TypedDict):
    services: dict[str, Service]
    containerd: Containerd | None


def probe_runtimes(host: Host) -> Runtimes:
    units = dict(zip(_UNITS, systemd.units(host, *_UNITS.values())))
    services = {name: _service(host, unit) for name, unit in units.items() if unit["installed"]}
    return Runtimes(services=services, containerd=_containerd(host, units["containerd"]))


def _service(host: Host, unit: systemd.Unit) -> Service:
    return Service(
        unit=unit,
        was_stopped=systemd.was_stopped(host, unit),
        restart_pending=is_restart_pending(host, unit),
        restart_risk=containers_at_risk(host, unit),
        log=[] if unit["active_state"] == "active" else systemd.attempt_log(host, unit["invocation"], lines=200),
    )


def _containerd(host: Host, unit: systemd.Unit) -> Containerd | None:
    """The binary and the file are the unit's, whatever PATH holds."""
    if not unit["installed"]:
        return None
    argv = service_command.loaded(host, unit).argv or [host.which("containerd") or ""]
    is_plain = argv[0].endswith("/containerd") and host.exists(argv[0])
    version = re.search(r" v?(\d+\.\d+\.\d+)", host.run([argv[0], "--version"]).out) if is_plain else None
    explicit = flags.last(argv[1:], "config", "c")
    overrides = {
        "address": flags.last(argv[1:], "address", "a"),
        "root": flags.last(argv[1:], "root"),
        "state": flags.last(argv[1:], "state"),
    }
    return Containerd(
        version=version.group(1) if version else None,
        config=probe_file(host, explicit or CONTAINERD_CONFIG),
        config_is_explicit=explicit is not None,
        flags={name: value for name, value in overrides.items() if value},
    )

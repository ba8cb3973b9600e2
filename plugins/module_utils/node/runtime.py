"""The container runtimes that are installed, as systemd has them, and their raw configuration files."""

from __future__ import annotations

import re
import stat
from typing import Iterator, TypedDict

from ..change.pending import is_restart_pending
from ..change.state import last_good_of
from ..formats import flags
from ..host import service_command, systemd
from ..host.host import Host
from .files import RawFile, probe_file
from .platforms import starts_at_boot
from .runtime_log import complaint

CONTAINERD_CONFIG = "/etc/containerd/config.toml"
LAST_GOOD = last_good_of("containerd")
UNITS = {"containerd": "containerd", "crio": "crio", "docker": "docker", "cri-dockerd": "cri-docker"}
# These signal the main process alone, so containers outlive a restart.
_GENTLE_KILL_MODES = ("process", "none")
_SNAPSHOT = re.compile(r"upperdir=([^,]*)/io\.containerd\.snapshotter\.v1\.([\w-]+)/")
_POD_ROOTFS = re.compile(r" (\S+)/io\.containerd\.runtime\.v[\w.]+/k8s\.io/\w+/rootfs ")


class Service(TypedDict):
    unit: systemd.Unit
    socket_listens: bool
    """systemd holds its socket, and would start it for whoever connects."""
    socket_enabled: bool
    restart_pending: bool
    restart_risk: str | None
    """Why running containers would die of a restart."""
    log: list[str]
    """Its complaint, if it failed."""


class Containerd(TypedDict):
    version: str | None
    config: RawFile
    config_is_explicit: bool
    """Named with --config, so that containerd exits without it."""
    flags: dict[str, str]
    """Those that override the file: address, root and state."""
    last_good: RawFile


class Crio(TypedDict):
    files: list[RawFile]
    storage: RawFile
    flags: dict[str, str]


class Docker(TypedDict):
    config: RawFile
    flags: list[list[str]]
    """Name and value."""


class Runtimes(TypedDict):
    services: dict[str, Service]
    containerd: Containerd | None
    crio: Crio | None
    docker: Docker | None


def probe_runtimes(host: Host) -> Runtimes:
    known = {
        key: name for key, name in UNITS.items() if key == "containerd" or systemd.may_know(host, f"{name}.service")
    }
    names = [f"{name}.{kind}" for name in known.values() for kind in ("service", "socket")]
    units = dict(zip(names, systemd.units(host, *names)))
    services = {
        runtime: _service(host, units[f"{name}.service"], units[f"{name}.socket"])
        for runtime, name in known.items()
        if units[f"{name}.service"]["installed"]
    }
    return Runtimes(
        services=services,
        containerd=_containerd(host, services["containerd"]["unit"]) if "containerd" in services else None,
        crio=_crio(host, services["crio"]["unit"]) if "crio" in services else None,
        docker=_docker(host, services["docker"]["unit"]) if "docker" in services else None,
    )


def probe_matches(host: Host, patterns: list[str]) -> dict[str, list[str]]:
    """Return names alone, and few: these folders hold keys, and snapshots by the thousand."""
    return {pattern: host.glob(pattern)[:200] for pattern in patterns}


def probe_pod_storage(host: Host) -> dict[str, str]:
    """Return the root, state and snapshotter that the mounts of running pods show."""
    for line in host.lines("/proc/self/mountinfo"):
        rootfs, snapshot = _POD_ROOTFS.search(line), _SNAPSHOT.search(line)
        if rootfs and snapshot:
            return {"root": snapshot.group(1), "state": rootfs.group(1), "snapshotter": snapshot.group(2)}
    return {}


def is_dormant(service: Service | None) -> bool:
    """Tell whether connecting would start it."""
    return service is not None and service["socket_listens"] and service["unit"]["active_state"] != "active"


def _service(host: Host, unit: systemd.Unit, socket: systemd.Unit) -> Service:
    has_failed = unit["active_state"] != "active" and unit["result"] != "success"
    return Service(
        unit={**unit, "enabled": starts_at_boot(host, unit)},
        socket_listens=socket["active_state"] == "active",
        socket_enabled=socket["enabled"],
        restart_pending=is_restart_pending(host, unit),
        restart_risk=_restart_risk(host, unit) if unit["pid"] else None,
        log=complaint(host, unit["invocation"]) if has_failed else [],
    )


def _restart_risk(host: Host, unit: systemd.Unit) -> str | None:
    name = unit["name"]
    if unit["kill_mode"] not in _GENTLE_KILL_MODES and _has_shims(host, unit):
        return f"{name} has KillMode={unit['kill_mode']}, so a restart kills its running containers"
    if "docker.service" in (name, *unit["dependents"]) and host.glob("/run/containerd/io.containerd.runtime.v*/moby/*"):
        return f"a restart of {name} can stop Docker's running containers"
    return None


def _has_shims(host: Host, unit: systemd.Unit) -> bool:
    if not unit["cgroup"]:
        return False
    tables = (f"/sys/fs/cgroup{hierarchy}{unit['cgroup']}/cgroup.procs" for hierarchy in ("", "/systemd"))
    names = (host.read(f"/proc/{pid}/comm") or "" for table in tables for pid in host.lines(table) if pid)
    return any(name.startswith(("containerd-shim", "conmon")) for name in names)


def _containerd(host: Host, unit: systemd.Unit) -> Containerd:
    """The binary and the file are the unit's, whatever PATH holds."""
    command = service_command.at_boot(host, unit["name"]) if unit["masked"] else service_command.loaded(host, unit)
    argv = command.argv or ["containerd"]
    binary = argv[0] if "/" in argv[0] else host.which(argv[0]) or ""
    # A wrapper might ignore --version and start a second daemon.
    is_plain = binary.endswith("/containerd") and host.exists(binary)
    version = re.search(r" v?(\d+\.\d+\.\d+\S*)", host.run([binary, "--version"]).out) if is_plain else None
    explicit = flags.last(argv[1:], "config", "c")
    return Containerd(
        version=version.group(1) if version else None,
        config=probe_file(host, explicit or CONTAINERD_CONFIG),
        config_is_explicit=explicit is not None,
        flags=_chosen(argv, ("address", "a"), ("root",), ("state",)),
        last_good=probe_file(host, LAST_GOOD),
    )


def _crio(host: Host, unit: systemd.Unit) -> Crio:
    argv = service_command.loaded(host, unit).argv
    directory = flags.last(argv[1:], "config-dir", "d") or "/etc/crio/crio.conf.d"
    paths = [flags.last(argv[1:], "config", "c") or "/etc/crio/crio.conf", *_files_under(host, directory)]
    return Crio(
        files=[probe_file(host, path) for path in paths],
        storage=probe_file(host, "/etc/containers/storage.conf"),
        flags=_chosen(argv, ("listen",), ("root", "r"), ("cgroup-manager",), ("cni-config-dir",)),
    )


def _files_under(host: Host, directory: str) -> Iterator[str]:
    """CRI-O reads every one, in this order, whatever its name: an editor's hidden file too."""
    for name in host.listdir(directory):
        path = f"{directory}/{name}"
        status = host.stat(path, follow=False)
        yield from _files_under(host, path) if status and stat.S_ISDIR(status.st_mode) else [path]


def _docker(host: Host, unit: systemd.Unit) -> Docker:
    args = service_command.loaded(host, unit).argv[1:]
    return Docker(
        config=probe_file(host, flags.last(args, "config-file") or "/etc/docker/daemon.json"),
        flags=[[flag.name, flag.value] for flag in flags.parse(args)],
    )


def _chosen(argv: list[str], *spellings: tuple[str, ...]) -> dict[str, str]:
    values = {names[0]: flags.last(argv[1:], *names) for names in spellings}
    return {name: value for name, value in values.items() if value}

"""What systemd and its journal say about units."""

from __future__ import annotations

import calendar
import os
import re
import time
from typing import TypedDict

from .boot import UNIT_DIRECTORIES
from .host import Host
from .scrub import scrub

_PROPERTIES = (
    "Id,LoadState,ActiveState,SubState,UnitFileState,Result,MainPID,NRestarts,InvocationID,KillMode,ControlGroup,"
    "NeedDaemonReload,FragmentPath,DropInPaths,WantedBy,RequiredBy,BoundBy,ConsistsOf,TriggeredBy,UpheldBy,"
    "ExecMainStartTimestamp,ExecMainStartTimestampMonotonic"
)
_OF_THIS_BOOT = ("system", "system.attached", "transient", "generator.early", "generator", "generator.late")
_LONGEST_LINE = 2000


class Unit(TypedDict):
    name: str
    installed: bool
    masked: bool
    enabled: bool
    active_state: str
    sub_state: str
    result: str
    pid: int
    restarts: int
    invocation: str
    started_at: float | None
    """When the main process last started, in seconds since the epoch."""
    age: float | None
    kill_mode: str
    cgroup: str
    needs_reload: bool
    files: list[str]
    """The unit file, then its drop-ins, as loaded."""
    wanted_by: list[str]
    dependents: list[str]
    """Units that stop or restart along with this one."""


def is_running(host: Host) -> bool:
    return host.exists("/run/systemd/system")


def may_know(host: Host, name: str) -> bool:
    """Tell whether a unit has a file or runs. To show an absent one costs systemd as much as any other."""
    folders = (*UNIT_DIRECTORIES, "/etc/systemd/system.attached", *(f"/run/systemd/{each}" for each in _OF_THIS_BOOT))
    paths = (*(f"{folder}/{name}" for folder in folders), f"/run/systemd/units/invocation:{name}")
    return any(os.path.lexists(host.path(path)) for path in paths)


def show(host: Host, names: list[str], properties: str) -> list[dict[str, str]]:
    """Return the named properties of each unit, in order. A repeated property is joined with newlines."""
    if not names or not is_running(host):
        return [{} for _ in names]
    blocks = []
    for block in host.output(["systemctl", "show", f"--property=Id,{properties}", "--", *names]).split("\n\n"):
        values: dict[str, str] = {}
        for line in block.strip("\n").split("\n"):
            key, _, value = line.partition("=")
            values[key] = f"{values[key]}\n{value}" if key in values else value
        blocks.append(values)
    return blocks


def units(host: Host, *names: str) -> list[Unit]:
    """Describe units with one call. Without systemd, none is installed."""
    return [_unit(host, name, shown) for name, shown in zip(names, show(host, list(names), _PROPERTIES))]


def unit(host: Host, name: str) -> Unit:
    return units(host, name)[0]


def journal(host: Host, *selection: str, lines: int) -> list[str]:
    """Return the last bare messages that journalctl's arguments select, without credentials."""
    if not is_running(host):
        return []
    out = host.run(["journalctl", "--quiet", "--no-pager", "--output=cat", f"--lines={lines}", *selection]).out
    return [scrub(line)[:_LONGEST_LINE] for line in out.splitlines()]


def attempt_log(host: Host, invocation: str, lines: int = 1500) -> list[str]:
    """Return what one start of a unit logged. Old kubelets print a long stack trace after the line that matters."""
    return journal(host, f"_SYSTEMD_INVOCATION_ID={invocation}", lines=lines) if invocation else []


def was_stopped(host: Host, described: Unit) -> bool:
    """Tell a unit that someone stopped from one that never started in this boot."""
    if described["active_state"] not in ("inactive", "deactivating") or not described["installed"]:
        return False
    # systemd forgets a disabled unit once it stops, but the journal does not.
    return described["started_at"] is not None or bool(journal(host, "--boot", f"--unit={described['name']}", lines=1))


def _unit(host: Host, name: str, shown: dict[str, str]) -> Unit:
    def words(*keys: str) -> list[str]:
        return [word for key in keys for word in shown.get(key, "").split()]

    monotonic = int(shown.get("ExecMainStartTimestampMonotonic") or 0)
    age = time.monotonic() - monotonic / 1e6 if monotonic else None
    file_state = shown.get("UnitFileState", "")
    # After `enable --no-reload`, systemd goes on showing the old state.
    if file_state == "disabled" and host.glob(f"/etc/systemd/system/*.target.wants/{name}"):
        file_state = "enabled"
    wanted_by = words("WantedBy", "RequiredBy")
    is_enabled = file_state in ("enabled", "alias") or (file_state in ("static", "generated") and bool(wanted_by))
    is_installed = shown.get("LoadState", "not-found") != "not-found"
    is_masked = shown.get("LoadState") == "masked" or file_state.startswith("masked")
    # That is how a sysext starts its units.
    is_upheld = any(each.endswith(".target") for each in words("UpheldBy"))
    return Unit(
        name=name,
        installed=is_installed,
        masked=is_masked,
        enabled=is_enabled or (is_upheld and is_installed and not is_masked),
        active_state=shown.get("ActiveState", "inactive"),
        sub_state=shown.get("SubState", "dead"),
        result=shown.get("Result", "success"),
        pid=int(shown.get("MainPID") or 0),
        restarts=int(shown.get("NRestarts") or 0),
        invocation=shown.get("InvocationID", ""),
        started_at=None if age is None else _started_at(age, shown.get("ExecMainStartTimestamp", "")),
        age=age,
        kill_mode=shown.get("KillMode", ""),
        cgroup=shown.get("ControlGroup", ""),
        needs_reload=shown.get("NeedDaemonReload") == "yes",
        files=words("FragmentPath", "DropInPaths"),
        wanted_by=wanted_by,
        dependents=words("RequiredBy", "BoundBy", "ConsistsOf"),
    )


def _started_at(age: float, timestamp: str) -> float:
    """The age is exact until the clock is stepped; the timestamp survives that, but has whole seconds."""
    by_age = time.time() - age
    # Not strptime, whose first call takes longer than the rest of a probe.
    found = re.search(r"(\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d) UTC", timestamp)
    return min(by_age, calendar.timegm(tuple(map(int, found.groups()))) + 1) if found else by_age

"""Keeps swap from coming back, then switches it off. In that order, a reboot cures a run that was cut short."""

from __future__ import annotations

from functools import partial

from ...change.change import Change
from ...change.undo_log import Step
from ...host import boot, systemd
from ...host.errors import NodeError
from ...node.service import reload_units
from ...node.system import container_of
from . import fstab, tools, units
from .source import Source
from .sources import FSTAB, find_sources
from .usage import DEFAULT_RESERVE_MIB, MIB, Area, lack_of_headroom, read_usage

SWAPOFF, STOP_DAEMON = Step("swap"), Step("unit", "stop")
_NODE_UNITS = ("kubelet.service", "containerd.service", "crio.service", "docker.service")


def disable_swap(change: Change, swapoff: bool, reserve_mib: int | None, timeout: int) -> None:
    host = change.host
    reserve_mib = DEFAULT_RESERVE_MIB if reserve_mib is None else reserve_mib
    if reserve_mib < 0 or timeout <= 0:
        raise NodeError("reserve_mib must not be negative, and timeout must be positive")
    swap_is_on = bool(read_usage(host)["areas"])
    if container := container_of(host):
        if swap_is_on:
            change.leave(f"this is a container ({container}): its swap is the host's, and is left on")
        return
    sources = find_sources(host, swap_is_on)
    _mark_noauto(change)
    for source in sources:
        _stop_return(change, source)
    if not swapoff:
        return
    if (swap_is_on or change.result()["changed"]) and not lack_of_headroom(read_usage(host), reserve_mib * MIB):
        _drop_stale_units(change, kept=[source["name"] for source in sources if source["kind"] == "manual"])
    if _switch_off(change, reserve_mib * MIB, timeout):
        _stop_daemons(change, [source["name"] for source in sources if source["name"] in tools.DAEMONS], timeout)


def _mark_noauto(change: Change) -> None:
    devices = [line.device for line in fstab.swap_lines(change.host.read_bytes(FSTAB) or b"")]
    change.edit(FSTAB, fstab.with_swap_noauto, "mark swap noauto")
    change.edit("/etc/crypttab", partial(fstab.crypttab_with_noauto, devices=devices), "mark swap noauto")


def _stop_return(change: Change, source: Source) -> None:
    kind, name, where = source["kind"], source["name"], source["where"]
    if kind == "unit":
        # A link and no `systemctl mask`, which reloads systemd and refuses a unit whose file is in /etc.
        change.link(f"{boot.UNIT_DIRECTORIES[0]}/{name}", "/dev/null", "mask")
    elif kind == "gpt":
        # The generated unit's name can change from boot to boot, so a mask would not hold.
        change.edit(FSTAB, partial(fstab.with_idle_swap, source=name), f"list {where} as noauto, to end its discovery")
    elif kind == "setting":
        change.edit(tools.SETTINGS[name].file, partial(tools.with_setting_off, name=name), f"turn {name} off")
    elif kind == "manual":
        change.leave(f"swap returns at boot: {where} {source['text']}; change that by hand")
    elif kind == "cloud_init":
        change.note(f"{where}: cloud-init sets up swap again on a new instance; take it out of the user data")
    elif kind == "resource_disk":
        change.note(f"{where}: cloud-init sets up swap again on a new resource disk; take it out of the user data")


def _drop_stale_units(change: Change, kept: list[str]) -> None:
    """Until it reloads, systemd still wants the swap units of this boot, and starts them again after a swapoff."""
    if not set(units.wanted_now(change.host)) - set(kept):
        return
    if change.host.exists("/dev/nvidiactl"):
        change.note("systemd was not reloaded, which can cut pods off their GPUs; swap may return until a reboot")
    elif edited := [unit["name"] for unit in systemd.units(change.host, *_NODE_UNITS) if unit["needs_reload"]]:
        reason = f"which would also apply someone's edit of {edited[0]}"
        change.note(f"systemd was not reloaded, {reason}; swap may return until a reload or reboot")
    else:
        reload_units(change)


def _switch_off(change: Change, reserve: int, timeout: int) -> bool:
    """Go one area at a time, and measure anew before each. Return whether all are off."""
    areas = read_usage(change.host)["areas"]
    for area in areas:
        if area["deleted"]:
            change.leave(f"{area['name']} was deleted while in use, so only a reboot switches it off")
        elif reason := lack_of_headroom(read_usage(change.host), reserve):
            change.leave(f"swap stays on, since swapoff could kill processes: {reason}. Drain or reboot the node")
            return False
        else:
            _swapoff(change, area, timeout)
    return not any(area["deleted"] for area in areas)


def _swapoff(change: Change, area: Area, timeout: int) -> None:
    host, name = change.host, area["name"]

    def run() -> None:
        # Its exit codes differ between releases; the kernel's table is the judge.
        done = host.run(["swapoff", name], timeout)
        if name in (other["name"] for other in read_usage(host)["areas"]):
            raise NodeError(f"{name} is still on after swapoff: {done.err.strip() or 'something switched it on again'}")

    change.act(f"swapoff {name}", SWAPOFF, {"device": name, "priority": area["priority"]}, run)


def _stop_daemons(change: Change, names: list[str], timeout: int) -> None:
    """Last, since stopping one runs swapoff with no regard for memory."""
    for unit in systemd.units(change.host, *names):
        if unit["active_state"] == "active":
            stop = partial(change.host.output, ["systemctl", "stop", unit["name"]], timeout)
            change.act(f"stop {unit['name']}", STOP_DAEMON, {"unit": unit["name"], "was": "active"}, stop)

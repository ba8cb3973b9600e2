"""Gives a guest what only its configuration can, and restarts it if that takes a restart."""

from __future__ import annotations

import re
import time
from functools import partial
from typing import Callable

from ...change.change import Change
from ...change.undo_log import Step
from ...host.errors import NodeError
from .find import find_guest
from .guest import KMSG, RESTART_SECONDS, Guest, Setting, bind, restart_change

RESTART = Step("guest_restart")
_LISTENERS = {
    "kubelet": r"/device-plugins/kubelet\.sock$",
    "etcd": rf":{2379:04X} \S+ 0A ",
    "kube-apiserver": rf":({6443:04X}|{16443:04X}) \S+ 0A ",
    "dqlite": rf":{19001:04X} \S+ 0A ",
}


def configure_guest(
    change: Change, name: str, kmsg: bool, block_devices: list[str], hide_swap: bool, restart: bool
) -> None:
    guest = find_guest(change.host, name)
    # A guest can claim any device, so the hypervisor's own view of its mounts decides.
    mounted = {mount.source for mount in guest.mounts() if mount.type == "btrfs" and mount.source.startswith("/dev/")}
    for device in block_devices:
        if device not in mounted or len(device.split()) != 1:
            raise NodeError(f"{name} has no btrfs filesystem on '{device}', so that device is not passed to it")
    own_lines = [
        *(guest.pass_kmsg(change) if kmsg else []),
        *(guest.add(change, list(map(bind, block_devices)), "pass the device of its btrfs") if block_devices else []),
        *(guest.cap_swap(change) if hide_swap else []),
    ]

    def pending() -> list[str]:
        lacks_kmsg = kmsg and not (change.check_mode and guest.takes_devices_live()) and not guest.opens_kmsg()
        return [
            *([KMSG] if lacks_kmsg else []),
            *(device for device in block_devices if not guest.has_mount(device)),
            *(["the limit on swap"] if hide_swap and "0" not in guest.swap_limits() else []),
        ]

    waiting = ", ".join(pending())
    if waiting and not restart:
        change.leave(f"{name} gets {waiting} at its next start")
    elif waiting and guest.is_ephemeral():
        change.leave(f"{name} gets {waiting} at its next start, but it is ephemeral: stopping it would delete it")
    elif waiting:
        details = {"platform": guest.platform, "guest": name}
        change.act(restart_change(name), RESTART, details, partial(_restart, change, guest, own_lines))
        if not change.check_mode and (waiting := ", ".join(pending())):
            raise NodeError(f"{name} still lacks {waiting} after its restart")


def _restart(change: Change, guest: Guest, own_lines: list[Setting]) -> None:
    served, start = _services(guest), guest.start_command()
    _stop(guest)
    try:
        _start(guest, start)
    except NodeError as error:
        guest.remove(change, own_lines)
        try:
            _start(guest, start)
        except NodeError:
            raise NodeError(f"{guest.name} IS DOWN, and does not start without the new lines either: {error}") from None
        raise NodeError(f"{guest.name} did not start with its new settings, and runs without them: {error}") from None
    _await(partial(_has_booted, guest), f"{guest.name} did not finish its boot")
    _await(lambda: served <= _services(guest), f"not all of {', '.join(sorted(served))} came back in {guest.name}")


def _stop(guest: Guest) -> None:
    """The command's end says little: Proxmox's HA only queues a stop, and one that failed may still go through."""
    old, complaint = guest.pid(), ""
    try:
        guest.host.output(guest.stop_command(), RESTART_SECONDS)
    except NodeError as error:
        complaint = f"{error}; "
    _await(lambda: guest.pid() != old, f"{complaint}look after {guest.name}, which may yet stop, and did not")


def _start(guest: Guest, command: list[str]) -> None:
    """Its manager may have started it already. HA queues a start too, and may choose another hypervisor."""
    if not guest.pid():
        guest.host.output(command, RESTART_SECONDS)
        _await(lambda: bool(guest.pid()), f"{guest.name} did not come up on this hypervisor")


def _has_booted(guest: Guest) -> bool:
    state = guest.host.run([*guest.enter_command(), "/bin/systemctl", "is-system-running"]).out.strip()
    return state in ("running", "degraded")


def _services(guest: Guest) -> set[str]:
    """Name what listens in it. The next guest waits for these, or a control plane could lose its quorum."""
    tables = "\n".join(guest.host.read(f"/proc/{guest.pid()}/net/{name}") or "" for name in ("unix", "tcp", "tcp6"))
    return {name for name, pattern in _LISTENERS.items() if re.search(pattern, tables, re.M)}


def _await(holds: Callable[[], bool], otherwise: str) -> None:
    deadline = time.monotonic() + RESTART_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise NodeError(f"{otherwise} within {RESTART_SECONDS} s")
        time.sleep(2)

"""Gives a guest what only its configuration can, and restarts it if that takes a restart."""

from __future__ import annotations

import time
from functools import partial
from typing import Callable

from ..change.change import Change
from ..errors import NodeError
from ..guests.find import find_guest
from ..guests.guest import KMSG, RESTART_SECONDS, Guest, Setting, bind

_KUBELET_SOCKET = "/device-plugins/kubelet.sock"


def configure_guest(
    change: Change, name: str, kmsg: bool, block_devices: list[str], hide_swap: bool, restart: bool
) -> None:
    guest = find_guest(change.host, name)
    # A guest can claim any device, so the hypervisor's own view of its mounts decides.
    mounted = {mount.source for mount in guest.mounts() if mount.type == "btrfs" and mount.source.startswith("/dev/")}
    for device in block_devices:
        if device not in mounted or len(device.split()) != 1:
            raise NodeError(f"{name} has no btrfs filesystem on '{device}', so that device is not passed to it")
    added = [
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
        change.act(f"restart {name}", "guest_restart", details, partial(_restart, change, guest, added))
        if not change.check_mode and (waiting := ", ".join(pending())):
            raise NodeError(f"{name} still lacks {waiting} after its restart")


def _restart(change: Change, guest: Guest, added: list[Setting]) -> None:
    host, had_kubelet, start = guest.host, _has_kubelet(guest), guest.start_command()
    host.output(guest.stop_command(), RESTART_SECONDS)
    try:
        host.output(start, RESTART_SECONDS)
    except NodeError as error:
        if not added:
            raise
        guest.remove(change, added)
        host.output(start, RESTART_SECONDS)
        raise NodeError(f"{guest.name} did not start with its new settings, and runs without them: {error}") from None
    _await(partial(_has_booted, guest), f"{guest.name} did not finish its boot")
    if had_kubelet:
        _await(partial(_has_kubelet, guest), f"the kubelet of {guest.name} did not come back")


def _has_booted(guest: Guest) -> bool:
    state = guest.host.run([*guest.enter_command(), "/bin/systemctl", "is-system-running"]).out.strip()
    return state in ("running", "degraded")


def _has_kubelet(guest: Guest) -> bool:
    return any(line.endswith(_KUBELET_SOCKET) for line in guest.host.lines(f"/proc/{guest.pid()}/net/unix"))


def _await(holds: Callable[[], bool], otherwise: str) -> None:
    deadline = time.monotonic() + RESTART_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise NodeError(f"{otherwise} within {RESTART_SECONDS} s")
        time.sleep(2)

"""Kernel settings: their values now, and the line that decides each at boot."""

from __future__ import annotations

import os
from typing import TypedDict

from ...formats import environment_file, sysctl_conf
from ...formats.garbled import line_meant_for
from ...formats.sysctl_conf import Assignment, names_of
from ...host import boot, systemd
from ...host.host import Host
from .tuned import Tuned, tuned_at_boot

OWN_FILE = "/etc/sysctl.d/90-kubeready.conf"
# Only for keys that a later file sets otherwise. Files sort by name, so `k8s.conf` comes after `99-anything.conf`.
OVERRIDE_FILE = "/etc/sysctl.d/zzzz-kubeready.conf"
_SYSCTL_CONF = "/etc/sysctl.conf"


class _Optional(TypedDict, total=False):
    applied_by: str
    """A service that writes it after systemd has."""
    linked_as: str
    """The name under which sysctl.d has that file too."""


class Setting(_Optional):
    value: str
    where: str
    key: str
    """As that line spells it: perhaps a pattern, or another name of the same switch."""
    can_override: bool


class Sysctl(TypedDict):
    value: str | None
    """None if the kernel has no such key."""
    writable: bool
    at_boot: Setting | None
    on_reload: Setting | None
    """From /etc/sysctl.conf, which `sysctl --system` reads last."""
    garbled_in: str | None


def probe_sysctl(host: Host, keys: list[str]) -> dict[str, Sysctl]:
    files = _read(host, host.drop_ins(boot.config_directories("sysctl.d")))
    early = [*_kernel_arguments(host), *_parse(files)]
    late = _parse(_read(host, _later_files(host)))
    by_hand = _parse(_read(host, [_SYSCTL_CONF]))

    tuned, local = tuned_at_boot(host), [each for each in early if each.file.startswith("/etc/")]
    links = [os.path.basename(path) for path in files if host.realpath(path) == _SYSCTL_CONF]

    def describe(key: str) -> Sysctl:
        at_boot = (
            (tuned and _by_tuned(tuned, key, local, by_hand))
            or _setting(late, key, can_override=False)
            or _setting(early, key, can_override=True)
        )
        if at_boot and links and at_boot["where"].startswith(f"{_SYSCTL_CONF}:"):
            at_boot["linked_as"] = links[-1]
        return Sysctl(
            value=read_value(host, key),
            writable=os.access(host.path(sysctl_conf.proc_path(key)), os.W_OK),
            at_boot=at_boot,
            on_reload=_setting(by_hand, key, can_override=False),
            garbled_in=None if at_boot else line_meant_for(key, files),
        )

    return {key: describe(key) for key in keys}


def ufw_is_on(host: Host) -> bool:
    return environment_file.parse(host.read("/etc/ufw/ufw.conf") or "").get("ENABLED") == "yes"


def read_value(host: Host, key: str) -> str | None:
    text = host.read(sysctl_conf.proc_path(key))
    return None if text is None else " ".join(text.split())


def _setting(assignments: list[Assignment], key: str, can_override: bool) -> Setting | None:
    won = sysctl_conf.winner(assignments, key)
    if won is None or won.value is None:
        return None
    sorts_earlier = not won.line or os.path.basename(won.file) <= os.path.basename(OVERRIDE_FILE)
    where = f"{won.file}:{won.line}" if won.line else won.file
    return Setting(value=won.value, where=where, key=won.key, can_override=can_override and sorts_earlier)


def _by_tuned(tuned: Tuned, key: str, local: list[Assignment], last: list[Assignment]) -> Setting | None:
    """It knows no patterns, and writes in this order: its profiles, /etc/sysctl.d, /etc/sysctl.conf."""
    is_reapplied = tuned.reapplies(key)
    layers = [(last, False), (local, True), (tuned.settings, True)] if is_reapplied else [(tuned.settings, False)]
    for assignments, can_override in layers:
        if setting := _setting([each for each in assignments if each.key in names_of(key)], key, can_override):
            setting["applied_by"] = "TuneD"
            return setting
    return None


def _read(host: Host, paths: list[str]) -> dict[str, list[str]]:
    return {path: host.lines(path) for path in paths}


def _parse(files: dict[str, list[str]]) -> list[Assignment]:
    return [assignment for path, lines in files.items() for assignment in sysctl_conf.parse("\n".join(lines), path)]


def _kernel_arguments(host: Host) -> list[Assignment]:
    return [
        Assignment(sysctl_conf.dotted(name.partition(".")[2]), values[-1], "the kernel's command line", 0)
        for name, values in boot.kernel_arguments(host).items()
        if name.startswith("sysctl.")
    ]


def _later_files(host: Host) -> list[str]:
    """Return the files that are applied after all of sysctl.d."""
    files = [] if systemd.is_running(host) else [_SYSCTL_CONF]
    if ufw_is_on(host):
        ufw = environment_file.parse(host.read("/etc/default/ufw") or "").get("IPT_SYSCTL")
        files += [ufw] if ufw and "ufw.service" in boot.enabling_links(host) else []
    return files

"""Finds the kubelet, and what it is doing."""

from __future__ import annotations

import contextlib
import os
import time
from typing import Literal, TypedDict

from ..change.pending import is_restart_pending
from ..host import service_command, systemd
from ..host.api.kubeconfig_outline import KubeconfigOutline, outline_kubeconfig
from ..host.host import Host
from . import kubelet_startup
from .distribution import DistributionLaunch, describe_distribution
from .kubelet_launch import Launch, describe_launch, is_kubelet
from .kubelet_unit import choose_unit
from .platforms import Layout, Platform
from .pod_cgroups import probe_pod_cgroups

State = Literal["absent", "running", "starting", "crash_looping", "failed", "stopped", "masked", "never_started"]

# OpenShift runs its kubelet through this, which enters a mount namespace and executes the rest of the line.
_WRAPPER = "kubenswrapper"
# A kubelet that has been starting for this long waits for something; watching it for longer tells nothing.
LONGEST_START_SECONDS = 90


class _Optional(TypedDict, total=False):
    other_units: list[str]


class Kubelet(_Optional):
    state: State
    platform: str
    distribution_launch: DistributionLaunch | None
    unit: systemd.Unit
    rival_units: list[str]
    log: list[str]
    """The latest start attempt of a kubelet that is not running."""
    has_surviving_pods: bool
    """Pods go on running under a kubelet that is not."""
    restart_pending: bool
    launch: Launch | None
    """None under a distribution, or behind a wrapper that hides the command line."""
    launch_at_boot: Launch | None
    """Set where the unit's files changed and systemd has not read them yet."""
    kubeconfigs: list[KubeconfigOutline]


def probe_kubelet(host: Host, wait: float = 0) -> Kubelet:
    """`wait` gives a crash-looping kubelet that many seconds to come up, as after a fix."""
    unit, platform, rivals, others = choose_unit(host)
    if not unit["installed"]:
        return _without_unit(host, unit, platform)
    layout = platform.layout
    deadline = time.monotonic() + wait
    state = _state(host, unit, max(wait, host.patience))
    while state == "crash_looping" and time.monotonic() < deadline:
        time.sleep(1)
        unit = {**systemd.unit(host, unit["name"]), "enabled": unit["enabled"]}
        state = _state(host, unit, deadline - time.monotonic())
    if state == "never_started" and _is_marked_stopped(host, layout):
        state = "stopped"
    launch = None if layout else _launch(host, unit)
    has_changed = launch and service_command.may_change_at_boot(host, unit)
    launch_at_boot = _described(host, service_command.at_boot(host, unit["name"])) if has_changed else None
    return Kubelet(
        state=state,
        platform=platform.name,
        distribution_launch=describe_distribution(host, platform, layout, unit) if layout else None,
        unit=unit,
        rival_units=rivals,
        other_units=others,
        log=[] if state == "running" else systemd.attempt_log(host, unit["invocation"]),
        has_surviving_pods=state != "running" and _pods_run(host),
        restart_pending=is_restart_pending(host, unit),
        launch=launch,
        launch_at_boot=None if launch_at_boot == launch else launch_at_boot,
        kubeconfigs=_kubeconfigs(host, launch, launch_at_boot),
    )


def _is_marked_stopped(host: Host, layout: Layout | None) -> bool:
    return bool(layout and layout.stop_mark and host.exists(os.path.join(layout.data_dir, layout.stop_mark)))


def _state(host: Host, unit: systemd.Unit, patience: float) -> State:
    if unit["sub_state"].startswith("auto-restart"):
        return "crash_looping"
    if unit["active_state"] == "failed":
        return "masked" if unit["masked"] else "failed"
    if unit["active_state"] in ("inactive", "deactivating"):
        if unit["masked"]:
            return "masked"
        if unit["active_state"] == "deactivating" and unit["result"] != "success":
            return "crash_looping"
        return "stopped" if systemd.was_stopped(host, unit) else "never_started"
    if not unit["pid"]:
        return "starting"
    is_young = (unit["age"] or 0) < LONGEST_START_SECONDS
    started = kubelet_startup.watch(host, unit["pid"], patience if is_young else 0)
    return "starting" if started is None else "running" if started else "crash_looping"


def _launch(host: Host, unit: systemd.Unit) -> Launch | None:
    launch = _described(host, service_command.loaded(host, unit))
    if launch is None and (pid := find_process(host)):
        return _described(host, service_command.of_process(host, pid))
    return launch


def _described(host: Host, command: service_command.Command) -> Launch | None:
    if command.argv and os.path.basename(command.argv[0]) == _WRAPPER:
        start = 2 if command.argv[1:2] == ["--"] else 1
        command = command._replace(argv=command.argv[start:], origins=command.origins[start:])
    return describe_launch(host, command) if is_kubelet(host, command.argv) else None


def _without_unit(host: Host, unit: systemd.Unit, platform: Platform) -> Kubelet:
    """Another init system, or a person, may have started a kubelet."""
    kubelet = Kubelet(
        state="absent",
        platform=platform.name,
        distribution_launch=None,
        unit=unit,
        rival_units=[],
        log=[],
        has_surviving_pods=False,
        restart_pending=False,
        launch=None,
        launch_at_boot=None,
        kubeconfigs=[],
    )
    if pid := find_process(host):
        kubelet["state"] = "running" if kubelet_startup.watch(host, pid, host.patience) else "starting"
        kubelet["launch"] = _described(host, service_command.of_process(host, pid))
        kubelet["kubeconfigs"] = _kubeconfigs(host, kubelet["launch"])
    kubelet["has_surviving_pods"] = kubelet["state"] != "running" and _pods_run(host)
    return kubelet


def _pods_run(host: Host) -> bool:
    return any(probe_pod_cgroups(host)["trees"].values())


def _kubeconfigs(host: Host, *launches: Launch | None) -> list[KubeconfigOutline]:
    flags = [flag for launch in launches if launch for flag in launch["flags"]]
    paths = {flag["value"] for flag in flags if flag["name"] in ("kubeconfig", "bootstrap-kubeconfig")}
    return [outline_kubeconfig(host, path) for path in sorted(paths) if path]


def find_process(host: Host) -> int | None:
    """A hypervisor sees its guests' kubelets too; theirs have another PID namespace."""
    for name in host.listdir("/proc"):
        with contextlib.suppress(OSError):
            if (
                name.isdigit()
                and host.read_bytes(f"/proc/{name}/comm") == b"kubelet\n"
                and os.readlink(host.path(f"/proc/{name}/ns/pid")) == os.readlink(host.path("/proc/self/ns/pid"))
            ):
                return int(name)
    return None

"""Starts, restarts and enables the kubelet or a runtime, and waits until it does its job."""

from __future__ import annotations

import re
import time

from ..change.change import Change
from ..change.undo_log import Step
from ..host import systemd
from ..host.errors import NodeError
from ..host.host import Host
from . import kubelet_startup
from .cri import probe_cri
from .platforms import starts_at_boot
from .runtime_log import complaint

UNMASK, ENABLE = Step("unit", "unmask"), Step("unit", "enable")
START, RESTART = Step("unit", "start"), Step("unit", "restart")
RELOAD = Step("reload")
_KUBELET = "kubelet.service"
_POLL_SECONDS, _LOOK_SECONDS, _STUCK_SECONDS = 0.5, 5, 20
_ERROR = re.compile(r"^E\d{4} |level=(error|fatal)")


def ensure_service(
    change: Change, name: str, state: str | None, enabled: bool, socket: str | None, timeout: int
) -> None:
    name = name if name.endswith(".service") else f"{name}.service"
    unit = systemd.unit(change.host, name)
    if not unit["installed"]:
        raise NodeError(f"there is no unit {name}; installing it is the installer's job")
    if unit["masked"]:
        _systemctl(change, UNMASK, unit)
        unit = systemd.unit(change.host, name)
    if enabled and not starts_at_boot(change.host, unit):
        _systemctl(change, ENABLE, unit)
    if state == "restarted" or (state == "started" and unit["active_state"] != "active"):
        restart(change, unit)
    if state and not change.check_mode:
        wait_until_working(change.host, name, socket, timeout)


def restart(change: Change, unit: systemd.Unit) -> None:
    host, name = change.host, unit["name"]
    # Restarting even a stopped unit restarts those that require it.
    step = START if unit["active_state"] in ("inactive", "failed") else RESTART

    def run() -> None:
        # A unit that hit its start limit refuses to start until that is cleared.
        host.run(["systemctl", "reset-failed", name])
        # Whether it came up is for wait_until_working to say, with the service's own last words.
        host.run(["systemctl", step.action, name], timeout=180)

    change.act(f"{step.action} {name}", step, {"unit": name, "was": unit["active_state"]}, run)


def reload_units(change: Change) -> None:
    """Only where a unit file changed: a reload can cut running containers off their GPUs."""
    change.act("reload systemd's units", RELOAD, {}, lambda: change.host.output(["systemctl", "daemon-reload"], 120))


def wait_until_working(host: Host, name: str, socket: str | None, timeout: float) -> None:
    """A kubelet must finish its start-up, a runtime with a `socket` must answer CRI, any other must be active."""
    deadline = time.monotonic() + timeout
    unit = systemd.unit(host, name)
    attempt, progress = unit["invocation"], _Progress(host, unit["invocation"])
    while True:
        exited = unit["invocation"] != attempt or not (unit["pid"] or unit["sub_state"].startswith("start"))
        problem = "exited" if exited else _problem(host, unit, socket, min(deadline, time.monotonic() + _LOOK_SECONDS))
        if problem is None:
            return
        if problem != "exited" and (repeated := progress.stuck_on()):
            raise NodeError(f"{name} {problem}, and only repeats: {repeated[:400]}")
        if problem in ("exited", "serves no CRI") or time.monotonic() >= deadline:
            said = systemd.attempt_log(host, attempt, lines=1) if name == _KUBELET else complaint(host, attempt)
            raise NodeError(f"{name} {problem}" + "".join(f"; it says: {line[:400]}" for line in said))
        time.sleep(_POLL_SECONDS)
        unit = systemd.unit(host, name)


class _Progress:
    """A start that says nothing new for a while, and repeats an error, waits for what will not come."""

    def __init__(self, host: Host, attempt: str) -> None:
        self._host, self._attempt, self._kinds = host, attempt, 0
        self._looked_at = self._news_at = time.monotonic()

    def stuck_on(self) -> str | None:
        if time.monotonic() - self._looked_at < _LOOK_SECONDS:
            return None
        self._looked_at, lines = time.monotonic(), systemd.attempt_log(self._host, self._attempt)
        kinds = [re.sub(r"[\d\W]+", "", line) for line in lines]
        if len(set(kinds)) > self._kinds:
            self._kinds, self._news_at = len(set(kinds)), self._looked_at
        errors = [line for line, kind in zip(lines, kinds) if _ERROR.search(line) and kinds.count(kind) > 2]
        return errors[-1] if errors and self._looked_at - self._news_at > _STUCK_SECONDS else None


def _problem(host: Host, unit: systemd.Unit, socket: str | None, deadline: float) -> str | None:
    if unit["active_state"] != "active":
        return "is still starting"
    if unit["name"] == _KUBELET:
        started = kubelet_startup.watch(host, unit["pid"], deadline - time.monotonic())
        return {True: None, False: "exited", None: "has not finished starting"}[started]
    if socket is None:
        return None
    cri = probe_cri(host, socket)
    if cri["state"] == "no_cri":
        return "serves no CRI"
    return None if cri["state"] == "serving" else f"does not answer on {socket} ({cri['error']})"


def _systemctl(change: Change, step: Step, unit: systemd.Unit) -> None:
    name = unit["name"]
    # Only the next boot reads the links that `enable` makes, so it needs no reload.
    argv = ["systemctl", step.action, name, *(["--no-reload"] if step == ENABLE else [])]
    change.act(f"{step.action} {name}", step, {"unit": name}, lambda: change.host.output(argv, 120))

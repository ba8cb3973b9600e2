"""What the runtime has made of the node's pods: what started last, and how the cluster's own containers fare."""

from __future__ import annotations

import contextlib
import os
import re
import time
from typing import TypedDict

from ..host import grpc
from ..host.host import Host
from ..host.scrub import scrub
from .cri import call_any
from .system import CONTROL_PLANE_PODS

READY, RUNNING, _EXITED = 0, 1, 2
_NODE_NETWORK = 2
_MOST_LOOKED_AT = 8
_VITAL = (*CONTROL_PLANE_PODS, "kube-proxy")
STEADY_SECONDS = 60
_OF_ETCDS_DISK = re.compile(r"slow fdatasync|sync duration of|NOSPACE")
_LOG_BYTES, _LOG_LINES = 2**15, 60


class Vital(TypedDict):
    """The latest container of one of the cluster's own programs."""

    is_running: bool
    attempt: int
    age: float
    exit_code: int | None
    """Of this one, or else of the one before it."""
    lasted: float | None
    """The seconds for which that one ran."""
    message: str
    log: list[str]
    """Its last lines, unless another has run steadily since. Of a running etcd, also those about its disk."""


class Pods(TypedDict):
    sandbox_ages: dict[str, float]
    """By pod UID, how long ago its latest sandbox that came to work was made."""
    networked_age: float | None
    """The same, of the latest one with a network of its own."""
    container_ages: dict[str, float]
    """By pod UID, how long ago its latest container that came to run was made."""
    vital: dict[str, Vital]


def sandboxes(host: Host, socket: str) -> list[grpc.Message]:
    return grpc.children(call_any(host, socket, "ListPodSandbox"), 1)


def stop_container(host: Host, socket: str, container: grpc.Message) -> None:
    """The request's second field gives it 30 seconds to end."""
    call_any(
        host.with_patience(60), socket, "StopContainer", grpc.field(1, grpc.text(container, 1).encode()) + b"\x10\x1e"
    )


def probe_pods(host: Host, socket: str) -> Pods:
    pods = sorted(sandboxes(host, socket), key=lambda pod: -grpc.number(pod, 4))
    containers = grpc.children(call_any(host, socket, "ListContainers"), 1)
    containers.sort(key=lambda container: -grpc.number(container, 7))
    metadata = {grpc.text(pod, 1): grpc.child(pod, 2) for pod in pods}
    populated = {grpc.text(container, 2) for container in containers}
    worked = [pod for pod in pods if grpc.number(pod, 3) == READY or grpc.text(pod, 1) in populated]
    networked = next((pod for pod in worked[:_MOST_LOOKED_AT] if _has_own_network(host, socket, pod)), None)
    containers = [each for each in containers if grpc.text(each, 2) in metadata]
    started = [each for place, each in enumerate(containers) if _has_run(host, socket, each, place)]
    own = [each for each in containers if is_vital(grpc.text(grpc.child(each, 3), 1), metadata[grpc.text(each, 2)])]
    by_name = {name: [each for each in own if grpc.text(grpc.child(each, 3), 1) == name] for name in _VITAL}
    return Pods(
        sandbox_ages={grpc.text(grpc.child(pod, 2), 2): _age(pod, 4) for pod in reversed(worked)},
        networked_age=_age(networked, 4) if networked else None,
        container_ages={grpc.text(metadata[grpc.text(each, 2)], 2): _age(each, 7) for each in reversed(started)},
        vital={name: _vital(host, socket, name, found) for name, found in by_name.items() if found},
    )


def is_vital(container: str, pod: grpc.Message) -> bool:
    """A backup job may call its container etcd too. A static pod's UID is a hash, with no dashes."""
    return grpc.text(pod, 3) == "kube-system" and (container == "kube-proxy" or "-" not in grpc.text(pod, 2))


def _age(message: grpc.Message, field: int) -> float:
    return round(time.time() - grpc.number(message, field) / 1e9, 1)


def status_of(host: Host, socket: str, kind: str, listed: grpc.Message) -> grpc.Message:
    """It is empty for one that was removed meanwhile."""
    with contextlib.suppress(grpc.CallFailed):
        return grpc.child(call_any(host, socket, f"{kind}Status", grpc.field(1, grpc.text(listed, 1).encode())), 1)
    return {}


def _has_own_network(host: Host, socket: str, pod: grpc.Message) -> bool:
    status = status_of(host, socket, "PodSandbox", pod)
    return bool(status) and grpc.number(grpc.child(status, 6, 1, 2), 1) != _NODE_NETWORK


def _has_run(host: Host, socket: str, container: grpc.Message, place: int) -> bool:
    """One that could not be started counts as exited too."""
    state = grpc.number(container, 6)
    if state == _EXITED and place < _MOST_LOOKED_AT:
        return grpc.text(status_of(host, socket, "Container", container), 10) in ("Completed", "Error", "OOMKilled")
    return state == RUNNING


def _vital(host: Host, socket: str, name: str, containers: list[grpc.Message]) -> Vital:
    """`containers` has the latest first."""
    latest = containers[0]
    is_running = grpc.number(latest, 6) == RUNNING
    exited = next((each for each in containers[:2] if grpc.number(each, 6) == _EXITED), None)
    ended = status_of(host, socket, "Container", exited) if exited else {}
    log = _last_lines(host, ended) if not is_running or _age(latest, 7) < STEADY_SECONDS else []
    if name == "etcd" and is_running:
        log += filter(_OF_ETCDS_DISK.search, _last_lines(host, status_of(host, socket, "Container", latest)))
    return Vital(
        is_running=is_running,
        attempt=grpc.number(grpc.child(latest, 3), 2),
        age=_age(latest, 7),
        exit_code=grpc.number(ended, 7) if ended else None,
        lasted=round((grpc.number(ended, 6) - grpc.number(ended, 4)) / 1e9, 1) if ended else None,
        message=scrub(grpc.text(ended, 11))[:500],
        log=log,
    )


def _last_lines(host: Host, status: grpc.Message) -> list[str]:
    """Each keeps its time, which leads the line in CRI's format."""
    try:
        with open(host.path(grpc.text(status, 15)), "rb") as log:
            log.seek(max(os.fstat(log.fileno()).st_size - _LOG_BYTES, 0))
            text = log.read().decode(errors="replace")
    except OSError:
        return []
    lines = re.findall(r"^(\d{4}-\S+) std\w+ [FP] (.*)", text, re.M)[-_LOG_LINES:]
    return scrub("\n".join(f"{stamp} {line[:600]}" for stamp, line in lines)).splitlines()

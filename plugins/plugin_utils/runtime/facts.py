"""The facts about the container runtime that every check may use."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from ...module_utils.probes.cri import Cri, probe_cri
from ...module_utils.probes.runtime import Service, probe_runtimes
from ..survey import Survey

if TYPE_CHECKING:
    from ..node import Node


class RuntimeFacts(TypedDict):
    name: str | None
    """containerd, crio, docker or cri-dockerd. None if none is installed, or a distribution brings its own."""
    socket: str | None
    services: dict[str, Service]
    cri: Cri | None
    """None if it could not be asked, and while topics gather."""
    root: str
    """Where images and containers are stored."""
    cni_directory: str
    cni_bin_directories: list[str]
    cgroup_driver: str | None
    """By the runtime's configuration."""


def gather_runtime(survey: Survey, node: Node) -> RuntimeFacts:
    services = survey.ask(probe_runtimes)["services"]
    socket = node.distribution.socket if node.distribution else node.setting("containerRuntimeEndpoint")
    socket = socket and socket.removeprefix("unix://")
    return RuntimeFacts(
        name=next(iter(services), None),
        socket=socket,
        services=services,
        cri=survey.maybe(probe_cri, socket_path=socket) if socket else None,
        root="/var/lib/containerd",
        cni_directory="/etc/cni/net.d",
        cni_bin_directories=["/opt/cni/bin"],
        cgroup_driver=None,
    )

"""Which runtime the kubelet is told to use."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..model.errors import Undecidable
from .kubelet.distributions import OwnRuntime
from .kubelet.versions import DOCKERSHIM_REMOVED
from .node import Node
from .runtime.configured import CRIO_SOCKET, DOCKER_SOCKET
from .runtime.containerd import DEFAULT_SOCKET

# containerd comes last: Docker brings one along, so its presence says least.
USUAL_SOCKETS = {
    "cri-dockerd": "/run/cri-dockerd.sock",
    "crio": CRIO_SOCKET,
    "containerd": DEFAULT_SOCKET,
    "docker": DOCKER_SOCKET,
}


class Endpoint(NamedTuple):
    address: str | None = None
    """A socket's path, or a URL of another kind. None if the kubelet names none, or what it names is not known."""
    source: str = ""
    is_dockershim: bool = False
    is_distribution: bool = False


def endpoint_of(node: Node) -> Endpoint:
    try:
        if own := own_runtime(node):
            value, source = node.sourced_setting("containerRuntimeEndpoint")
            address = canonical(value or own["socket"])
            return Endpoint(address, source, is_distribution=address == own["socket"])
        if not node.has_kubelet:
            return Endpoint()
        version = node.version
        if node.config and version and version < DOCKERSHIM_REMOVED and node.flag("container-runtime") != "remote":
            address = node.flag("docker-endpoint") or DOCKER_SOCKET
            return Endpoint(canonical(address), "the kubelet's built-in dockershim", is_dockershim=True)
        value, source = node.sourced_setting("containerRuntimeEndpoint")
    except Undecidable:
        return Endpoint()
    return Endpoint(canonical(str(value)), source) if value else Endpoint()


def own_runtime(node: Node) -> OwnRuntime | None:
    """The one that a distribution brings, whether or not its kubelet uses it."""
    return node.kubelet["stated"].get("runtime") if node.kubelet["stated"] else None


def canonical(address: str) -> str:
    """/var/run is a link to /run."""
    path = address.removeprefix("unix://")
    return re.sub(r"^/+(var/)?run/", "/run/", os.path.normpath(path)) if path.startswith("/") else address

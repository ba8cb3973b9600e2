"""Whether the API server and the etcd member of this very host answer."""

from __future__ import annotations

import contextlib
import re
import socket
import ssl
from typing import Any, Mapping, TypedDict

from ...host.api.attempt import Identity, conversation
from ...host.api.connection import Deadline, Failed, is_own_address, resolve
from ...host.api.endpoint import Endpoint
from ...host.api.kubeconfig import Kubeconfig
from ...host.api.kubeconfig_selection import Selection
from ...host.errors import NodeError
from ...host.host import Host
from ..ports.probe import listening_addresses

_API_MANIFESTS = "/etc/kubernetes/manifests/kube-apiserver*"
_ETCD_SIGNS = ("/etc/kubernetes/manifests/etcd*", "/var/lib/etcd/member")
_API_PORT, ETCD_PORT = 6443, 2379
# Where kubeadm has etcd tell its health with no client certificate.
ETCD_HEALTH_PORT = 2381
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "localhost"}
_TURNED_AWAY = (401, 403)


class _Optional(TypedDict, total=False):
    is_unknown: bool
    """Its problem is only that it does not tell how it is."""


class Part(_Optional):
    is_installed: bool
    listens: bool
    problem: str | None


class ControlPlane(TypedDict):
    apiserver: Part
    etcd: Part


def probe_control_plane(host: Host, server: Mapping[str, Any] | None = None) -> ControlPlane:
    """`server` is the fact of that name, for a distribution that runs its control plane by itself."""
    manifests = [host.read(path) or "" for path in host.glob(_API_MANIFESTS)]
    stated = re.search(r"--secure-port=(\d+)", "".join(manifests))
    port, has_api, etcd_signs = int(stated[1]) if stated else _API_PORT, bool(manifests), list(_ETCD_SIGNS)
    if server:
        port, has_api, etcd_signs = server["api_port"] or port, bool(server["api_port"]), [server["etcd"]]
    api, etcd, health = (listening_addresses(host, each) for each in (port, ETCD_PORT, ETCD_HEALTH_PORT))
    answer = _ask(host, api[0], port, "/readyz", secure=True) if api else f"nothing listens on port {port}"
    if server and answer in _TURNED_AWAY:
        answer = _ask_as_admin(host, server.get("admin"), port) or answer
    apiserver = Part(is_installed=has_api, listens=bool(api), problem=_problem("/readyz", answer))
    etcd_problem = None if etcd else f"nothing listens on port {ETCD_PORT}"
    if etcd and health:
        etcd_problem = _problem("/health", _ask(host, health[0], ETCD_HEALTH_PORT, "/health", secure=False))
    elif server and answer in _TURNED_AWAY:
        apiserver["is_unknown"] = True
        apiserver["problem"] = f"/readyz answers with HTTP status {answer}, so its datastore's health is not known"
    return ControlPlane(
        apiserver=apiserver,
        etcd=Part(is_installed=any(map(host.glob, etcd_signs)), listens=bool(etcd), problem=etcd_problem),
    )


def probe_other_members(host: Host, port: int) -> int:
    """Count the other hosts to whose datastore this one is connected."""
    connection, others = re.compile(rf"^ *\d+: (\w+):\w+ (\w+):{port:04X} 01 "), set()
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        with contextlib.suppress(FileNotFoundError), open(host.path(table), encoding="ascii") as rows:
            others |= {found[2] for found in map(connection.match, rows) if found and found[1] != found[2]}
    return len(others)


def _problem(path: str, answer: int | str) -> str | None:
    """A server that turns a stranger away is up, and tells no more."""
    if isinstance(answer, str):
        return answer
    return None if answer in (200, *_TURNED_AWAY) else f"{path} answers with HTTP status {answer}"


def _ask_as_admin(host: Host, admin: Selection | None, port: int) -> int | None:
    """Only if the kubeconfig leads to this host: through a balancer, another server would answer."""
    if admin is None:
        return None
    with contextlib.suppress(Failed, NodeError, OSError):
        file = Kubeconfig(host, admin)
        server = Endpoint.parse(file.server())
        if server and server.port == port and _is_here(host, server):
            certificate, key = file.material("client-certificate"), file.material("client-key")
            with conversation(
                Identity("kubeconfig", file, certificate, key, file.token()), {}, False, host.patience
            ) as get:
                return get("/readyz").status
    return None


def _is_here(host: Host, server: Endpoint) -> bool:
    return server.host == "localhost" or all(map(is_own_address, resolve(server, Deadline(host.patience))))


def _ask(host: Host, address: str, port: int, path: str, secure: bool) -> int | str:
    """Return the HTTP status, or why there is none. As nothing secret is sent, nothing is verified."""
    try:
        with contextlib.ExitStack() as stack:
            connection = stack.enter_context(
                socket.create_connection((LOOPBACK.get(address, address), port), host.patience)
            )
            if secure:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
                connection = stack.enter_context(context.wrap_socket(connection))
            connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
            status = re.match(rb"HTTP/\S+ (\d+)", connection.recv(200))
    except OSError as error:
        return f"{path} does not answer: {error.strerror or error}"
    return int(status[1]) if status else f"{path} does not answer"

"""Whether the API server and the etcd member of this very host answer."""

from __future__ import annotations

import contextlib
import re
import socket
import ssl
from typing import Any, Mapping, TypedDict

from ...host.host import Host
from ..ports.probe import listening_addresses

_API_MANIFESTS = "/etc/kubernetes/manifests/kube-apiserver*"
_ETCD_SIGNS = ("/etc/kubernetes/manifests/etcd*", "/var/lib/etcd/member")
_API_PORT, ETCD_PORT = 6443, 2379
# Where kubeadm has etcd tell its health with no client certificate.
ETCD_HEALTH_PORT = 2381
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "localhost"}


class Part(TypedDict):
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
    api_problem = _ask(host, api[0], port, "/readyz", secure=True) if api else f"nothing listens on port {port}"
    etcd_problem = None if etcd else f"nothing listens on port {ETCD_PORT}"
    if etcd and health:
        etcd_problem = _ask(host, health[0], ETCD_HEALTH_PORT, "/health", secure=False)
    return ControlPlane(
        apiserver=Part(is_installed=has_api, listens=bool(api), problem=api_problem),
        etcd=Part(is_installed=any(map(host.glob, etcd_signs)), listens=bool(etcd), problem=etcd_problem),
    )


def probe_other_members(host: Host, port: int) -> int:
    """Count the other hosts to whose datastore this one is connected."""
    connection, others = re.compile(rf"^ *\d+: (\w+):\w+ (\w+):{port:04X} 01 "), set()
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        with contextlib.suppress(FileNotFoundError), open(host.path(table), encoding="ascii") as rows:
            others |= {found[2] for found in map(connection.match, rows) if found and found[1] != found[2]}
    return len(others)


def _ask(host: Host, address: str, port: int, path: str, secure: bool) -> str | None:
    """A server that turns a stranger away is up, and tells no more. As nothing secret is sent, nothing is verified."""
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
    if status is None:
        return f"{path} does not answer"
    return None if int(status[1]) in (200, 401, 403) else f"{path} answers with HTTP status {int(status[1])}"

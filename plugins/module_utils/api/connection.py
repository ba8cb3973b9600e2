"""The steps from a URL to an answer. Each says in its own words why it failed."""

from __future__ import annotations

import base64
import contextlib
import errno
import http.client
import ipaddress
import socket
import ssl
import threading
import time
from typing import Any, Literal, NamedTuple
from urllib.parse import quote, unquote, urlsplit

Step = Literal["name", "route", "port", "proxy", "tls", "credentials", "server"]

_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
_LONGEST_BODY = 2**16


class Failed(Exception):
    def __init__(self, step: Step, reason: str) -> None:
        super().__init__(reason)
        self.step: Step = step


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self.missed = f"no answer within {seconds:.0f} s"

    @property
    def left(self) -> float:
        return max(self._end - time.monotonic(), 0.05)


class Endpoint(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str
    login: str
    """user:password"""

    @classmethod
    def parse(cls, url: str) -> Endpoint | None:
        try:
            parts = urlsplit(url)
            port = parts.port or _PORTS[parts.scheme]
            host = (parts.hostname or "").encode("idna").decode()
        except (ValueError, KeyError):
            return None
        # After an unescaped / or # in a password, what passes for the host is a part of the login.
        if not host or " " in host or url.count("@") != parts.netloc.count("@"):
            return None
        return cls(parts.scheme, host, port, quote(parts.path.rstrip("/"), "/%"), parts.netloc.rpartition("@")[0])

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def resolve(endpoint: Endpoint, deadline: Deadline) -> list[Any]:
    """Return getaddrinfo's entries. It has no deadline of its own, hence the thread."""
    outcome: list[Any] = []

    def look_up() -> None:
        try:
            outcome.append(socket.getaddrinfo(endpoint.host, endpoint.port, type=socket.SOCK_STREAM))
        except OSError as error:
            outcome.append(error)

    thread = threading.Thread(target=look_up, daemon=True)
    thread.start()
    thread.join(deadline.left)
    if not outcome or isinstance(outcome[0], OSError):
        raise Failed("name", reason_of(outcome[0], deadline) if outcome else f"DNS gives {deadline.missed}")
    return list(outcome[0])


def is_own_address(entry: Any) -> bool:
    """Connecting a UDP socket sends nothing; it only has the kernel choose the source address."""
    family, address = entry[0], entry[4]
    with contextlib.suppress(OSError, ValueError), socket.socket(family, socket.SOCK_DGRAM) as unsent:
        unsent.connect(address)
        source = unsent.getsockname()[0]
        return source == address[0] or ipaddress.ip_address(source).is_loopback
    return False


def connect(entries: list[Any], deadline: Deadline) -> socket.socket:
    """Try each address with its share of the time, as Go does, and report the first one's error."""
    errors = []
    for tried, (family, kind, protocol, _, address) in enumerate(entries):
        with contextlib.ExitStack() as unless_connected:
            try:
                connection = unless_connected.enter_context(socket.socket(family, kind, protocol))
                connection.settimeout(deadline.left / (len(entries) - tried))
                connection.connect(address)
            except OSError as error:
                errors.append(error)
            else:
                unless_connected.pop_all()
                return connection
    raise Failed("port" if errors[0].errno == errno.ECONNREFUSED else "route", reason_of(errors[0], deadline))


def open_tunnel(connection: socket.socket, proxy: Endpoint, server: Endpoint, deadline: Deadline) -> None:
    head = [f"CONNECT {server} HTTP/1.1", f"Host: {server}", *proxy_login(proxy)]
    status, _ = exchange(connection, head, deadline, "proxy")
    if status != 200:
        raise Failed("proxy", f"it answers HTTP {status} {http.client.responses.get(status, '')}".strip())


def proxy_login(proxy: Endpoint) -> list[str]:
    encoded = base64.b64encode(unquote(proxy.login).encode()).decode()
    return [f"Proxy-Authorization: Basic {encoded}"] if proxy.login else []


def exchange(connection: socket.socket, head: list[str], deadline: Deadline, step: Step) -> tuple[int, str]:
    """Send a request, and return the status, with the body of a server error."""
    try:
        connection.settimeout(deadline.left)
        # A server that refuses a certificate may hang up first; its alert is still there to read.
        with contextlib.suppress(ConnectionError, ssl.SSLEOFError):
            connection.sendall("\r\n".join([*head, "", ""]).encode())
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            has_body = response.status >= 500 and step == "server"
            return response.status, response.read(_LONGEST_BODY).decode(errors="replace") if has_body else ""
    except OSError as error:
        raise Failed("credentials" if refuses_certificate(error) else step, reason_of(error, deadline)) from None
    except http.client.HTTPException:
        raise Failed(step, "its answer is not HTTP") from None


def refuses_certificate(error: OSError) -> bool:
    reason = getattr(error, "reason", None) or ""
    return "ALERT" in reason and ("CERTIFICATE" in reason or "UNKNOWN_CA" in reason)


def reason_of(error: OSError, deadline: Deadline) -> str:
    if isinstance(error, socket.timeout):
        return deadline.missed
    if isinstance(error, (ssl.SSLEOFError, ConnectionResetError, BrokenPipeError)):
        return "it closes the connection"
    if isinstance(error, ssl.SSLError):
        return (error.reason or "TLS error").replace("_", " ").lower()
    return (error.strerror or type(error).__name__).lower()

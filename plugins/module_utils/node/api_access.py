"""The credentials and the environment with which the kubelet calls its API server."""

from __future__ import annotations

import contextlib
from typing import Iterator

from ..formats import unit_file
from ..host import processes, service_command, systemd
from ..host.api.attempt import Identity, Origin
from ..host.api.kubeconfig import Kubeconfig
from ..host.api.kubeconfig_selection import Selection
from ..host.api.pem import certificates_in, read_material
from ..host.host import Host
from .kubelet import find_process


def identities(
    host: Host, kubeconfig: Selection | None, bootstrap: Selection | None, rotated: str | None
) -> Iterator[Identity]:
    """In the order in which the kubelet falls back on them."""
    own = _identity(host, "kubeconfig", kubeconfig)
    spare = _identity(host, "bootstrap", bootstrap)
    stored = read_material(host, rotated) if rotated else None
    if stored and certificates_in(stored) and (route := own or spare):
        yield Identity("rotated", route.kubeconfig, stored, stored)
        if own and own.certificate and own.certificate.real_path == stored.real_path:
            own = None
    yield from filter(None, (own, spare))


def _identity(host: Host, origin: Origin, selection: Selection | None) -> Identity | None:
    if selection is None:
        return None
    file = Kubeconfig(host, selection)
    return Identity(origin, file, file.material("client-certificate"), file.material("client-key"), file.token())


def environment_of(host: Host, unit: systemd.Unit) -> dict[str, str]:
    """That of the running kubelet, or else the one that systemd would give it. It holds the proxy's password."""
    if pid := unit["pid"] if unit["installed"] else find_process(host):
        with contextlib.suppress(ProcessLookupError):
            if running := processes.environment(host, pid):
                return running
    if not unit["installed"]:
        return {}
    # systemd writes a value that needs quotes as $'...'.
    defaults = unit_file.split_words(host.output(["systemctl", "show-environment"]).replace("=$'", "='"))
    return {**_assignments(defaults), **service_command.loaded(host, unit).environment}


def _assignments(words: list[str]) -> dict[str, str]:
    return {name: value for name, _, value in (word.partition("=") for word in words)}

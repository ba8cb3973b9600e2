"""Where a kubelet's flags and settings say that its credentials are."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ....module_utils.host.api.kubeconfig_selection import Selection
from ..node import Node

# It does not follow --root-dir.
_DEFAULT_CERT_DIR = "/var/lib/kubelet/pki"


class Serving(NamedTuple):
    kind: Literal["given", "requested", "self_signed"]
    certificate: str
    key: str


class Locations(NamedTuple):
    kubeconfig: str | None
    """None for a standalone kubelet."""
    bootstrap: str | None
    rotated: str | None
    """The client certificate that the kubelet renews. None if rotation is off."""
    client_ca: str | None
    serving: Serving | None
    directory: str


def locate(node: Node) -> Locations:
    directory = (node.flag("cert-dir") or _DEFAULT_CERT_DIR).rstrip("/")
    kubeconfig = node.flag("kubeconfig") or None
    rotates = kubeconfig and node.setting("rotateCertificates")
    return Locations(
        kubeconfig=kubeconfig,
        bootstrap=(kubeconfig and node.flag("bootstrap-kubeconfig")) or None,
        rotated=f"{directory}/kubelet-client-current.pem" if rotates else None,
        client_ca=path_setting(node, "authentication.x509.clientCAFile"),
        serving=_serving(node, directory),
        directory=directory,
    )


def selection_of(node: Node, path: str | None) -> Selection | None:
    return node.kubelet["kubeconfigs"][path]["selection"] if path else None


def path_setting(node: Node, key: str) -> str | None:
    """A relative path in the configuration file starts from that file's folder."""
    path, origin = node.sourced_setting(key)
    if not path or not isinstance(path, str):
        return None
    if path.startswith("/") or origin.endswith(")") or not node.config or not node.config["file"]:
        return path
    return f"{node.config['file'].rpartition('/')[0]}/{path}"


def _serving(node: Node, directory: str) -> Serving | None:
    if node.setting("enableServer") is False:
        return None
    certificate, key = path_setting(node, "tlsCertFile"), path_setting(node, "tlsPrivateKeyFile")
    if node.setting("serverTLSBootstrap"):
        current = f"{directory}/kubelet-server-current.pem"
        return None if certificate else Serving("requested", current, current)
    if certificate or key:
        return Serving("given", certificate, key) if certificate and key else None
    return Serving("self_signed", f"{directory}/kubelet.crt", f"{directory}/kubelet.key")

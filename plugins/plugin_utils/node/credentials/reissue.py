"""The fix for a kubelet whose client certificate is expired, lost or from another CA."""

from __future__ import annotations

import re

from ....module_utils.topics.certificates.undo import UNDO
from ...model.findings import Fix, automatic
from ...model.fixer import Fixer, Phase, Remedy
from ..clock import is_trusted
from ..commands import has_program
from ..node import Node
from .client import Client
from .dates import SET_THE_CLOCK, authority
from .facts import CREDENTIALS

REISSUE = Fixer(
    module="kubelet_certificate",
    phase=Phase.CREDENTIALS,
    impact="kubelet restart",
    consent=("certs", "restart"),
    undo=UNDO,
)


def reissue(client: Client, node: Node, is_cut_off: bool) -> Fix | None:
    """Return None where it is not certain which CA the node belongs to."""
    places, credentials = client.places, node.section(CREDENTIALS)
    own = authority(credentials["files"][places.client_ca], credentials["clock"]) if places.client_ca else None
    trusted = authority(client.access["authority"], credentials["clock"]) if client.access else own
    if own is None or trusted is None or own.certificate != trusted.certificate or own.has_expired:
        return None
    is_local = node.system["is_control_plane"]
    if not has_program(node, "openssl") or not (is_local or places.bootstrap) or node.after_boot:
        return None
    if not is_trusted(node):
        return Fix(f"No certificate is issued until this node's clock agrees with the controller's. {SET_THE_CLOCK}")
    # A certificate's name is the node's identity, whatever the host is called by now.
    named = re.search(r"CN=system:node:([^,]+)", client.in_use.certificate["subject"]) if client.in_use else None
    args = {
        "name": named[1] if named else node.name,
        "kubeconfig": places.kubeconfig,
        "bootstrap_kubeconfig": places.bootstrap,
        "cert_dir": places.directory,
        "authority": places.client_ca,
    }
    interrupts = node.kubelet["state"] in ("stopped", "masked") or (node.kubelet_is_running and not is_cut_off)
    how = "Issue a certificate with this node's CA key" if is_local else "Bootstrap again with a short-lived token"
    return automatic(
        f"{how}, and restart the kubelet.", Remedy(REISSUE, args, interrupts=interrupts, takes_token=not is_local)
    )

"""The fix for a kubelet whose client certificate is expired, lost or from another CA."""

from __future__ import annotations

import re
from typing import Any

from ....module_utils.node.files import content_of, probe_file
from ...model.findings import Fix, automatic
from ...model.fixer import Remedy
from ...node.clock import is_trusted
from ...node.commands import has_program
from ...node.credentials.client import Client
from ...node.credentials.dates import SET_THE_CLOCK, authority
from ...node.credentials.facts import CREDENTIALS
from ...node.node import Node
from ...node.procedure import FixSession, ModuleResult, Procedure
from ...node.service_edit import unchanged
from .rules import REISSUE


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


def _with_token(session: FixSession, **args: Any) -> ModuleResult:
    offer = session.join
    if isinstance(offer, str):
        return unchanged(offer)
    if offer:
        own = content_of(session.ask(lambda survey: survey.ask(probe_file, path=args["authority"]))) or b""
        if _certificates(own.decode(errors="replace")).isdisjoint(_certificates(offer["authority"])):
            return unchanged("the control plane of the inventory has another CA than this node: is it its cluster?")
        args.update(token=offer["token"], server=offer["server"])
    return session.change(REISSUE.module, args)


def _certificates(pem: str) -> set[str]:
    return {"".join(body.split()) for body in re.findall(r"BEGIN CERTIFICATE-----([^-]+)", pem)}


PROCEDURE = Procedure(REISSUE, _with_token)

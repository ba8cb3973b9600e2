"""Does the API server take the kubelet for this node?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.node.membership import Membership
from ...model.command import KUBELET_RESTART, on_node, remediate
from ...model.findings import Finding, Fix, by_hand, unknown
from ...model.version import Version
from ...node.check import Check, no_facts
from ...node.credentials.client import Client
from ...node.credentials.facts import CREDENTIALS
from ...node.credentials.locations import locate
from ...node.credentials.reissue import reissue
from ...node.liveness import MEMBERSHIP, is_member, is_silent
from ...node.node import Node
from ..health.pods import node_complaint
from ..health.rules import NOT_READY
from .rules import FORBIDDEN, NAME_MISMATCH, NODE_DELETED, VERSION_SKEW

# A kubelet renews its lease this soon after its start, at the latest.
_FIRST_HEARTBEAT_SECONDS = 20
_LIVE_LEASE_SECONDS = 13
_SKEW_OF_THREE = (1, 25)


def check(_: None, node: Node) -> Iterator[Finding]:
    membership = node.section(MEMBERSHIP)
    name, complaint = membership["certified_name"], node_complaint(node)
    said = complaint["line"] if complaint else ""
    is_named_by_host = node.flag("cloud-provider") in (None, "", "external") and not node.renews_at_start
    if name and name != membership["own_name"] and is_named_by_host:
        yield _mismatch(name, membership, said, node)
    elif membership["status"] == 403 and (name or "forbidden" in said):
        fix = Fix(FORBIDDEN.advice.text.replace("NAME", membership["own_name"]))
        possible = reissue(Client(node.section(CREDENTIALS), node), node, is_cut_off=True)
        if (
            (rotated := locate(node).rotated)
            and possible
            and possible.remedies
            and not node.platform_owns("credentials")
        ):
            anew = (on_node("mv {} {}", rotated, f"{rotated}.refused"), remediate("certs", "restart"))
            fix = by_hand(f"{fix.text} If no new one comes, move {rotated}.refused back.", *anew)
        summary = "the API server knows the kubelet, and forbids it its own Node"
        yield Finding(FORBIDDEN, "blocker", summary, [f"HTTP 403: {membership['message']}"], fix, explains=(NOT_READY,))
    elif membership["status"] == 403:
        yield unknown(FORBIDDEN, f"the Node {membership['own_name']} may not be read, and may not be this one")
    elif membership["status"] == 404 and name and "not found" in said and "Unable to register" not in said:
        fix = by_hand(
            f"Restart {node.kubelet['unit']['name']}, which registers it again, without labels that were set by hand.",
            KUBELET_RESTART,
        )
        summary = f"the Node {name} was deleted, and a kubelet registers only as it starts"
        yield Finding(NODE_DELETED, "blocker", summary, (), fix, explains=(NOT_READY,))
    yield from _skew(Version.parse(membership["server_version"]), node.installed)


def _mismatch(certified: str, membership: Membership, said: str, node: Node) -> Finding:
    own, known, age = membership["own_name"], membership["node"], node.kubelet["unit"]["age"] or 0
    source = "--hostname-override" if node.flag("hostname-override") else "the host name"
    fix = Fix(
        f"Set {source} back to {certified}, or pass --hostname-override={certified}, and restart the kubelet."
        f" To keep {own}, join the node again."
    )
    # A clone has the certificate of a node that lives on.
    is_anothers = "forbidden" in said and known is not None and (known["lease_age"] or 0) < _LIVE_LEASE_SECONDS
    if not node.flag("hostname-override") and not is_anothers:
        rename = (on_node("echo {} > /etc/hostname", certified), on_node("hostname {}", certified))
        fix = replace(fix, commands=(*rename, KUBELET_RESTART))
    summary = f"the kubelet's certificate is for the node {certified}, and {source} is {own}"
    has_never_renewed = known is not None and _FIRST_HEARTBEAT_SECONDS < age < (known["lease_age"] or 0)
    if known is None or is_silent(known) or has_never_renewed or "forbidden" in said:
        return Finding(NAME_MISMATCH, "blocker", summary, (), fix, ("now", "next_boot"), explains=(NOT_READY,))
    summary = f"from its next start the kubelet is refused: {summary}"
    return Finding(NAME_MISMATCH, "warning", summary, (), fix, ("next_boot",), bars_restart=True)


def _skew(server: Version | None, kubelet: Version | None) -> Iterator[Finding]:
    if server and kubelet and not 0 <= server.minor - kubelet.minor <= (3 if kubelet >= _SKEW_OF_THREE else 2):
        how = "newer than" if kubelet.minor > server.minor else "too far behind"
        summary = f"kubelet {kubelet} is {how} the API server, which is {server}"
        yield Finding(
            VERSION_SKEW, "warning", summary, (), Fix(f"Install a kubelet {server.release}, and hold its package.")
        )


CHECK = Check("identity", (NAME_MISMATCH, FORBIDDEN, NODE_DELETED, VERSION_SKEW), no_facts, check, applies=is_member)

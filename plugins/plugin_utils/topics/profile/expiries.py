"""The certificates whose end would stop a node."""

from __future__ import annotations

from ...node.credentials.client import Client
from ...node.credentials.dates import authority, chain
from ...node.credentials.facts import CREDENTIALS
from ...node.credentials.locations import locate
from ...node.node import Node
from ...node.profile import Expiries
from ..control_plane import manifests


def _of_the_kubelet(node: Node) -> dict[str, float]:
    credentials, places = node.section(CREDENTIALS), locate(node)
    files, clock, dated = credentials["files"], credentials["clock"], []
    if places.kubeconfig:
        client = Client(credentials, node)
        dated += [client.in_use, client.access and authority(client.access["authority"], clock)]
    if places.client_ca:
        dated.append(authority(files[places.client_ca], clock))
    # Nobody checks the one that a kubelet signs for itself.
    if places.serving and places.serving.kind != "self_signed":
        dated.append(chain(files[places.serving.certificate], clock))
    # A kubeconfig can hold two, and then the earlier counts.
    ends = sorted(((each.certificate["not_after"], each.source) for each in dated if each), reverse=True)
    return {source: end for end, source in ends}


def _of_the_control_plane(node: Node) -> dict[str, float]:
    return {path: each["not_after"] for path, each in node.section(manifests.CHECK)["certificates"].items()}


KUBELET = Expiries(_of_the_kubelet)
CONTROL_PLANE = Expiries(_of_the_control_plane)

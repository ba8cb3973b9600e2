"""What the runtime and the API server say of the node. Several topics judge it, and a report's `proof` rests on it."""

from __future__ import annotations

from typing import TypedDict

from ...module_utils.node.changes import Changes
from ...module_utils.node.kubelet import LONGEST_START_SECONDS
from ...module_utils.node.membership import Membership, NodeCondition, NodeObject
from ...module_utils.node.pods import Pods
from .node import Node, Section
from .runtime.facts import is_serving


class Trial(TypedDict):
    has_run: bool
    how: str
    error: str


TRIAL = Section[Trial]("trial")
"""Only with `kubeready_trial`."""
CHANGES = Section[Changes]("changes")
MEMBERSHIP = Section[Membership]("membership")
PODS = Section[Pods | None]("pods")
"""None where the runtime serves no CRI."""
# The kubelet renews its lease every 10 seconds, and the cluster gives up on it after 40 or 50.
_SILENT_SECONDS = 50


def is_member(node: Node) -> bool:
    """Tell whether a kubelet runs that has a kubeconfig. The cluster knows nothing of a later moment."""
    is_present = not node.after_boot and not node.future_version
    return is_present and node.kubelet_is_running and bool(node.flag("kubeconfig"))


def runs_pods(node: Node) -> bool:
    return node.kubelet_is_running and node.runtime["cri"] is not None and is_serving(node.runtime)


def is_starting(node: Node) -> bool:
    age = node.kubelet["unit"]["age"]
    return age is not None and age < LONGEST_START_SECONDS


def node_object(node: Node) -> NodeObject | None:
    return node.section(MEMBERSHIP)["node"] if node.has(MEMBERSHIP) else None


def is_silent(known: NodeObject) -> bool:
    return (known["lease_age"] or 0) > _SILENT_SECONDS


def pressure(node: Node, kind: str) -> NodeCondition | None:
    """Return that condition of the Node, if it holds."""
    known = node_object(node)
    condition = known["conditions"].get(kind) if known else None
    return condition if condition and condition["status"] == "True" else None

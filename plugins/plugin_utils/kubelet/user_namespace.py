"""What a kubelet puts up with inside a user namespace."""

from __future__ import annotations

from ..node import Node
from . import versions

GATE = "KubeletInUserNamespace"


def forgives_kernel_errors(node: Node) -> bool:
    """Such a kubelet starts without /dev/kmsg, and without being able to write its sysctls."""
    if not node.system["user_namespace"]:
        return False
    gate = node.setting(f"featureGates.{GATE}")
    return bool(node.version and node.version >= versions.USER_NAMESPACE_GATE_ON if gate is None else gate)


def advice(node: Node) -> str:
    return f" Or turn on the kubelet's feature gate {GATE}." if node.system["user_namespace"] else ""

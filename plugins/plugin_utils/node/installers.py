"""Who writes the kubelet's files, and so would undo an edit of them."""

from __future__ import annotations

from typing import Literal

from .node import Node

_KUBEADM_CONFIG = "/var/lib/kubelet/config.yaml"
_KUBESPRAY_CONFIG = "/etc/kubernetes/kubelet-config.yaml"


def installer_of(node: Node) -> Literal["kubeadm", "kubespray"] | None:
    if node.platform_owns("kubelet"):
        return None
    file = node.config["file"] if node.config else None
    if node.intent.in_kubespray_groups or file == _KUBESPRAY_CONFIG:
        return "kubespray"
    return "kubeadm" if file == _KUBEADM_CONFIG else None

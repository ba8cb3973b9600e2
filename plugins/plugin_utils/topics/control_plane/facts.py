"""What is known of the control plane's files."""

from __future__ import annotations

from typing import NotRequired, TypedDict

from ....module_utils.node.system import CONTROL_PLANE_PODS
from ...node.credentials.x509 import Certificate
from ..apiserver.rules import UNREACHABLE
from .rules import DOWN, ETCD_DOWN

PARTS = CONTROL_PLANE_PODS
FAILURES = (DOWN, ETCD_DOWN, UNREACHABLE)


class Manifest(TypedDict):
    path: str
    pod: str | None
    containers: list[str]
    problem: str | None


class ClusterFacts(TypedDict):
    clock: float
    manifests: list[Manifest]
    certificates: dict[str, Certificate]
    """By file, the one that decides: of a CA's, the last to end."""
    in_use: list[str]
    written_at: NotRequired[dict[str, float]]
    keyless: NotRequired[list[str]]

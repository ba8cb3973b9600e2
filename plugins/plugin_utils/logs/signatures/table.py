"""Every signature. The first that fits a message wins, so the more telling ones come first."""

from __future__ import annotations

import re

from ..phrases import Index, squeeze
from . import addons, installers, kubelet_running, kubelet_start, runtime
from .signature import Signature, Weight

SIGNATURES = (
    *installers.KUBEADM,
    *installers.K3S,
    *installers.ANSIBLE,
    *kubelet_start.CONFIGURATION,
    *kubelet_start.CREDENTIALS,
    *kubelet_start.CGROUPS,
    *kubelet_start.HOST,
    *runtime.RUNTIME,
    *addons.KUBE_PROXY,
    *addons.FLANNEL,
    *addons.COREDNS,
    *kubelet_running.API_SERVER,
    *kubelet_running.VOLUMES,
    *kubelet_running.PODS,
    *kubelet_start.BAD_VALUES,
)
_INDEX = Index(SIGNATURES)

# A pager ends a cut line with ">". systemctl drops its middle.
CUT = re.compile(r">$|…|\.\.\.")
_SHORTEST_REMNANT = 12


def signature_of(squeezed: str, fatal: bool) -> Signature | None:
    return next((found for found in _INDEX.find(squeezed) if fatal or found.weight is not Weight.IF_FATAL), None)


def signatures_of_cut(message: str) -> list[Signature]:
    """Return the exits whose phrase runs into the gap of a cut line."""
    before, *rest = CUT.split(message, maxsplit=1)
    if not rest:
        return []
    head, tail = squeeze(before), squeeze(rest[0])
    return [
        signature
        for signature in SIGNATURES
        if signature.weight in (Weight.EXIT, Weight.IF_FATAL)
        and any(_runs_into_gap(squeeze(phrase), head, tail) for phrase in signature.says)
    ]


def _runs_into_gap(phrase: str, head: str, tail: str) -> bool:
    lengths = range(_SHORTEST_REMNANT, len(phrase) + 1)
    return any(head.endswith(phrase[:length]) or tail.startswith(phrase[-length:]) for length in lengths)

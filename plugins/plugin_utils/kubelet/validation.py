"""The values that the kubelet decodes and then rejects.

Source: pkg/kubelet/apis/config/validation/validation.go, and the start-up code of cmd/kubelet/app.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..node import Node
from . import versions
from .units import quantity, seconds

_MOST = 2**63
_RANGES = {
    **dict.fromkeys(("port", "healthzPort", "readOnlyPort"), (0, 65535)),
    **dict.fromkeys(("imageGCHighThresholdPercent", "imageGCLowThresholdPercent"), (0, 100)),
    **dict.fromkeys(("iptablesDropBit", "iptablesMasqueradeBit"), (0, 31)),
    **dict.fromkeys(("eventBurst", "eventRecordQPS", "kubeAPIBurst", "kubeAPIQPS", "maxOpenFiles"), (0, _MOST)),
    **dict.fromkeys(("maxPods", "podsPerCore", "registryBurst", "registryPullQPS"), (0, _MOST)),
    **dict.fromkeys(("containerLogMaxWorkers", "maxParallelImagePulls"), (1, _MOST)),
    "containerLogMaxFiles": (2, _MOST),
    "nodeLeaseDurationSeconds": (0, _MOST),
    "nodeStatusMaxImages": (-1, _MOST),
    "oomScoreAdj": (-1000, 1000),
}
_CHOICES = {
    "authorization.mode": ("AlwaysAllow", "Webhook"),
    "configMapAndSecretChangeDetectionStrategy": ("Get", "Cache", "Watch"),
    "cpuManagerPolicy": ("none", "static"),
    "hairpinMode": ("promiscuous-bridge", "hairpin-veth", "none"),
    "memoryManagerPolicy": ("None", "Static"),
    "tlsMinVersion": ("VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"),
    "topologyManagerPolicy": ("none", "best-effort", "restricted", "single-numa-node"),
    "topologyManagerScope": ("container", "pod"),
}


class Flaw(NamedTuple):
    key: str
    """A dotted key, or a flag with its dashes."""
    text: str
    fix: str
    is_unlisted: bool = False
    """The value is missing from a list that a later release may extend."""


def bad_values(node: Node) -> Iterator[Flaw]:
    for rule in (_ranges, _choices, _swap, _webhooks, _images, _enforcements, _times, _combinations):
        yield from rule(node)


def is_gate_on(node: Node, gate: str) -> bool:
    stated = node.setting(f"featureGates.{gate}")
    if stated is not None:
        return bool(stated)
    by_default = node.version is None or node.version >= versions.GATE_ON_SINCE[gate]
    return by_default or any(node.setting(f"featureGates.{every}") for every in ("AllAlpha", "AllBeta"))


def has_reached(node: Node, release: tuple[int, int]) -> bool:
    return node.version is not None and node.version >= release


def _one_of(key: str, value: Any, choices: tuple[str, ...]) -> Iterator[Flaw]:
    if value and value not in choices:
        fix = f"Set {key} to one of {', '.join(choices)}."
        yield Flaw(key, f"{key} cannot be '{value}'", fix, is_unlisted=value != "UnlimitedSwap")


def _ranges(node: Node) -> Iterator[Flaw]:
    for key, (least, most) in _RANGES.items():
        value = node.setting(key)
        if isinstance(value, int | float) and not least <= value <= most:
            wanted = f"at least {least}" if most == _MOST else f"from {least} to {most}"
            yield Flaw(key, f"{key} is {value}, and must be {wanted}", f"Correct {key}.")


def _choices(node: Node) -> Iterator[Flaw]:
    for key, choices in _CHOICES.items():
        yield from _one_of(key, node.setting(key), choices)


def _swap(node: Node) -> Iterator[Flaw]:
    key = "memorySwap.swapBehavior"
    behavior = node.setting(key)
    if behavior and not is_gate_on(node, "NodeSwap"):
        yield Flaw(key, f"{key} is set while the gate NodeSwap is off", f"Remove {key}, or switch NodeSwap on.")
    elif node.version:
        other = "NoSwap" if has_reached(node, versions.SWAP_BEHAVIORS_CHANGED) else "UnlimitedSwap"
        yield from _one_of(key, behavior, ("LimitedSwap", other))


def _webhooks(node: Node) -> Iterator[Flaw]:
    if node.flag("kubeconfig") or not node.config:
        return
    for key, on, off in (
        ("authentication.webhook.enabled", True, "false"),
        ("authorization.mode", "Webhook", "AlwaysAllow"),
    ):
        value = node.setting(key)
        # Both are on by default with a configuration file, and off without one.
        if value == on or (value is None and node.config["file"]):
            text = (
                f"{key} is {str(on).replace('True', 'true')}, which needs an API server, and there is no --kubeconfig"
            )
            yield Flaw(key, text, f"Pass --kubeconfig; or, for a kubelet that stands alone, set {key} to {off}.")


def _images(node: Node) -> Iterator[Flaw]:
    keys = "imageGCLowThresholdPercent", "imageGCHighThresholdPercent"
    low, high = (node.setting(key) for key in keys)
    blamed = keys[low is None]
    low, high = 80 if low is None else low, 85 if high is None else high
    if isinstance(low, int) and isinstance(high, int) and low >= high:
        yield Flaw(blamed, f"{keys[0]} ({low}) must be below {keys[1]} ({high})", "Set both, with the low one lower.")
    if (node.setting("maxParallelImagePulls") or 0) > 1 and node.setting("serializeImagePulls"):
        text = "maxParallelImagePulls is above 1 while serializeImagePulls is true"
        yield Flaw("maxParallelImagePulls", text, "Set serializeImagePulls to false.")
    if (size := node.setting("containerLogMaxSize")) and quantity(size) is None:
        yield Flaw("containerLogMaxSize", f"containerLogMaxSize cannot be '{size}'", "Write it like 50Mi.")


def _enforcements(node: Node) -> Iterator[Flaw]:
    key = "enforceNodeAllocatable"
    given = node.setting(key)
    enforced = ["pods"] if given is None else given
    choices = ["pods", "system-reserved", "kube-reserved", "none"]
    if node.version is None or has_reached(node, versions.COMPRESSIBLE_ENFORCEMENTS):
        choices += ["system-reserved-compressible", "kube-reserved-compressible"]
    for name in dict.fromkeys(map(str, enforced)):
        cgroup = f"{name.partition('-')[0]}ReservedCgroup"
        if name not in choices:
            yield Flaw(key, f"{key} cannot hold '{name}'", f"Choose from {', '.join(choices)}.", is_unlisted=True)
        elif "reserved" in name and not node.setting(cgroup):
            yield Flaw(key, f"{key} holds {name}, and {cgroup} is not set", f"Set {cgroup}, or take {name} out.")
        elif name == "none" and len(enforced) > 1:
            yield Flaw(key, f"{key} holds none along with others", f"Take none out of {key}.")
        elif enforced.count(name) > 1 and has_reached(node, versions.ENFORCEMENTS_MUST_DIFFER):
            yield Flaw(key, f"{key} holds {name} twice", f"Name {name} once in {key}.")
    if node.setting("cgroupsPerQOS") is False and set(enforced) - {"none"}:
        yield Flaw("cgroupsPerQOS", f"cgroupsPerQOS is false while {key} is not empty", f"Set {key} to [].")


def _times(node: Node) -> Iterator[Flaw]:
    def span(key: str) -> float:
        return seconds(node.setting(key)) or 0

    if span("shutdownGracePeriodCriticalPods") > span("shutdownGracePeriod"):
        text = "shutdownGracePeriodCriticalPods is longer than shutdownGracePeriod"
        yield Flaw("shutdownGracePeriodCriticalPods", text, "Raise shutdownGracePeriod, which includes it.")
    if span("shutdownGracePeriod") and node.setting("shutdownGracePeriodByPodPriority"):
        text = "shutdownGracePeriod and shutdownGracePeriodByPodPriority are both set"
        yield Flaw("shutdownGracePeriod", text, "Keep one of the two.")
    if 0 < span("imageMaximumGCAge") <= (span("imageMinimumGCAge") or 120):
        text = "imageMaximumGCAge must be longer than imageMinimumGCAge"
        yield Flaw("imageMaximumGCAge", text, "Raise imageMaximumGCAge.")
    if 0 < span("containerLogMonitorInterval") < 3:
        text = "containerLogMonitorInterval must be at least 3s"
        yield Flaw("containerLogMonitorInterval", text, "Raise containerLogMonitorInterval.")
    if round(span("cpuCFSQuotaPeriod"), 9) not in (0, 0.1) and not is_gate_on(node, "CustomCPUCFSQuotaPeriod"):
        text = "cpuCFSQuotaPeriod is not 100ms while the gate CustomCPUCFSQuotaPeriod is off"
        yield Flaw("cpuCFSQuotaPeriod", text, "Remove cpuCFSQuotaPeriod, or switch that gate on.")


def _combinations(node: Node) -> Iterator[Flaw]:
    if node.setting("systemCgroups") and not node.setting("cgroupRoot"):
        yield Flaw("systemCgroups", "systemCgroups is set without cgroupRoot", "Set cgroupRoot to /.")
    for cgroup in ("systemReservedCgroup", "kubeReservedCgroup"):
        if node.setting("reservedSystemCPUs") and node.setting(cgroup):
            yield Flaw("reservedSystemCPUs", f"reservedSystemCPUs and {cgroup} are both set", "Keep one of the two.")
    if node.setting("runOnce") and has_reached(node, versions.RUN_ONCE_REJECTED):
        yield Flaw("runOnce", "the kubelet has no run-once mode any more", "Remove runOnce, or --runonce.")

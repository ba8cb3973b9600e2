"""The levels of free space and inodes below which the kubelet declares DiskPressure."""

from __future__ import annotations

from typing import NamedTuple

from .kubelet import versions
from .kubelet.units import quantity
from .node import Node


class Threshold(NamedTuple):
    level: float
    """In bytes or inodes."""
    text: str
    """As it is configured, and where."""


def threshold(node: Node, signal: str, capacity: int) -> Threshold | None:
    """Return the highest level set for a signal. A soft one delays evictions, but refuses new pods at once."""
    found = []
    for key in ("evictionHard", "evictionSoft"):
        table, source = node.sourced_setting(key)
        table = table if isinstance(table, dict) else {}
        if signal not in table and key == "evictionHard" and _keeps_defaults(node, source):
            table, source = versions.default_of(key, node.version), "the kubelet's default"
        if level := _level(str(table.get(signal)), capacity):
            found.append(Threshold(level, f"{key} {signal}<{table[signal]} ({source})"))
    return max(found, default=None)


def _keeps_defaults(node: Node, source: str) -> bool:
    """Otherwise one key of evictionHard switches off all the others. A flag always does."""
    are_in_place = node.config is not None and node.config.get("has_default_thresholds", False)
    return (are_in_place or node.setting("mergeDefaultEvictionSettings") is True) and "(--" not in source


def _level(text: str, capacity: int) -> float | None:
    if not text.endswith("%"):
        return quantity(text)
    share = quantity(text[:-1])
    # Like 0%, 100% is a way to switch a threshold off.
    return None if share is None or text == "100%" else share * capacity / 100

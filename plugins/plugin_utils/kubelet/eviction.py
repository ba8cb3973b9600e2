"""The levels of free space and inodes below which the kubelet declares DiskPressure."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..node import Node
from . import versions

_SUFFIXES = {
    "": 1.0,
    "m": 1e-3,
    **{letter: 1000.0**power for power, letter in enumerate("kMGTPE", 1)},
    **{f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTPE", 1)},
}
_LEVEL = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?(%|[a-zA-Z]{0,2})")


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
    return node.setting("mergeDefaultEvictionSettings") is True and "(--" not in source


def _level(text: str, capacity: int) -> float | None:
    found = _LEVEL.fullmatch(text)
    # Like 0%, this is a way to switch a threshold off.
    if not found or text == "100%":
        return None
    number, suffix = float(found.group(1) + (found.group(2) or "")), found.group(3)
    return number * (capacity / 100 if suffix == "%" else _SUFFIXES.get(suffix, 0))

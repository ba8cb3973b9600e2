"""The canary, the gate and the one summary all rest on hosts that go through a play in step."""

from __future__ import annotations

import re


def in_step(strategy: str) -> str:
    """Return the nearest strategy that keeps hosts so. Mitogen names its own after Ansible's."""
    return re.sub(r"(free|host_pinned)$", "linear", strategy)

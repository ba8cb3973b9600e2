"""One way in which swap comes back."""

from __future__ import annotations

from typing import Literal, TypedDict


class Source(TypedDict):
    kind: Literal["fstab", "absent_file", "gpt", "unit", "setting", "manual", "cloud_init", "resource_disk"]
    """What stops it: noauto (the first two), a noauto line, a mask, a changed setting, or nothing that we do."""
    name: str
    """The device, unit or setting."""
    where: str
    """file or file:line"""
    text: str

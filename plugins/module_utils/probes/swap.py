"""The swap that is on now, and what brings swap back at boot."""

from __future__ import annotations

from typing import TypedDict

from ..host import Host
from ..swap.source import Source
from ..swap.sources import find_sources
from ..swap.usage import Usage, read_usage
from .system import container_of


class Swap(TypedDict):
    usage: Usage
    sources: list[Source]
    """None in a container, where systemd starts no swap."""


def probe_swap(host: Host) -> Swap:
    usage = read_usage(host)
    return Swap(usage=usage, sources=[] if container_of(host) else find_sources(host, bool(usage["areas"])))

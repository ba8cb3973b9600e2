"""The swap that is on now, and what brings swap back at boot."""

from __future__ import annotations

from typing import TypedDict

from ...host.errors import NodeError, describe
from ...host.host import Host
from ...node.system import container_of
from .source import Source
from .usage import Usage, read_usage


class Swap(TypedDict):
    usage: Usage
    sources: list[Source]
    """Empty in a container, where systemd starts no swap."""
    unread: str | None
    """Why the sources are not known. Swap that is on is a fault all the same."""


def probe_swap(host: Host) -> Swap:
    usage = read_usage(host)
    if container_of(host):
        return Swap(usage=usage, sources=[], unread=None)
    # Imported late, since a node compiles all that it imports.
    from .sources import find_sources

    try:
        sources = find_sources(host, bool(usage["areas"]))
    except (OSError, NodeError) as error:
        return Swap(usage=usage, sources=[], unread=describe(error))
    return Swap(usage=usage, sources=sources, unread=None)

"""What the report says of a node beside its findings. The catalog finds each declaration by its type."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .node import Node


class Traits(NamedTuple):
    """Values that the nodes of one fleet usually share."""

    part: str
    read: Callable[[Node], Mapping[str, object]]
    """Raises Undecidable."""


class Expiries(NamedTuple):
    read: Callable[[Node], Mapping[str, float]]
    """When each certificate ends, by its file. Raises Undecidable."""

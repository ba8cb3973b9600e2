"""A node's traits and the ends of its certificates, as the report holds them."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import TypeVar

from ...module_utils.host.scrub import scrub
from ..engine.catalog import declared
from ..node.node import Node
from ..node.profile import Expiries, Traits

T = TypeVar("T")

_TRAITS, _EXPIRIES = declared(Traits), declared(Expiries)


def profile_of(node: Node) -> dict[str, dict[str, str]]:
    """A part that could not be read is left out, so that it differs from nothing."""
    parts = {traits.part: _read(traits.read, node) for traits in _TRAITS}
    shown = {
        part: {scrub(name): _text(value) for name, value in values.items() if value not in (None, "")}
        for part, values in parts.items()
    }
    return {part: values for part, values in shown.items() if values}


def certificates_of(node: Node) -> dict[str, str]:
    return {
        scrub(source): f"{datetime.fromtimestamp(end, UTC):%FT%TZ}"
        for expiries in _EXPIRIES
        for source, end in _read(expiries.read, node).items()
    }


def _read(read: Callable[[Node], Mapping[str, T]], node: Node) -> Mapping[str, T]:
    # What trips this up also trips up a check, which reports it.
    with contextlib.suppress(Exception):
        return read(node)
    return {}


def _text(value: object) -> str:
    return scrub(value if isinstance(value, str) else json.dumps(value, sort_keys=True))

"""Entries that were made from someone's file, and may hold anything."""

from __future__ import annotations

from collections.abc import Mapping

from ..model.errors import BadInput, reason_for
from . import summary
from .entry import Entry
from .files import texts_of
from .peers import with_differences


def ensure_showable(entries: Mapping[str, Entry], complaint: str) -> None:
    """Try every format, so that none is written, or shown in part, before one trips."""
    try:
        texts_of(entries)
        list(summary.blocks(with_differences(entries)))
    except Exception as error:
        raise BadInput(f"{complaint} ({reason_for(error):.200})") from None

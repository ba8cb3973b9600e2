"""All that a terminal shows of a run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from . import causes, summary
from .entry import Entry
from .outlook import totals
from .peers import with_differences
from .printable import printable

# Up to this many hosts, each is shown in full. Beyond it, each cause is shown once.
_FEW_HOSTS = 10


def blocks(entries: Mapping[str, Entry]) -> Iterator[tuple[str | None, list[str]]]:
    """Yield a status, for the colour of the first line, and lines. The last block has the totals, and no status."""
    for status, lines in (summary if len(entries) <= _FEW_HOSTS else causes).blocks(with_differences(entries)):
        yield status, list(map(printable, lines))
    yield None, [totals(entries), *filter(None, [summary.next_step(entries)])]

"""Command-line flags as Go programs take them."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple, Sequence

# A negative number is a value.
_FLAG = re.compile(r"-+[^-\d]")


class Flag(NamedTuple):
    name: str
    value: str
    position: int


def parse(args: Sequence[str]) -> Iterator[Flag]:
    """Yield flags in order. Underscores count as dashes, and a flag with no value is "true"."""
    for position, word in enumerate(args):
        if word == "--":
            return
        if not _FLAG.match(word):
            continue
        name, has_value, value = word.lstrip("-").partition("=")
        if not has_value:
            following = args[position + 1 : position + 2]
            value = following[0] if following and following[0] != "--" and not _FLAG.match(following[0]) else "true"
        yield Flag(name.replace("_", "-"), value, position)


def last(args: Sequence[str], *names: str) -> str | None:
    """Return the value that wins among a flag's spellings."""
    values = [flag.value for flag in parse(args) if flag.name in names]
    return values[-1] if values else None

"""systemd's EnvironmentFile format, which looks like shell and is not."""

from __future__ import annotations

import re
from typing import Iterable, Iterator, NamedTuple

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*\Z")
# A carriage return ends a line too.
_SKIPPED = re.compile(r"(?:[ \t\r\n]+|[#;](?:\\.|[^\r\n\\])*)*", re.S)
_KEY = re.compile(r"[^=\r\n]*")
_QUOTED = re.compile(r"""[ \t]*(?:'([^']*)'?|"((?:\\.|[^"\\])*)"?)""", re.S)
# Blanks at either end do not count, unless they are escaped.
_BARE = re.compile(r"[ \t]*((?:[ \t]*(?:\\.?|[^\r\n\\ \t]))*)", re.S)


class Assignment(NamedTuple):
    name: str
    value: str
    line: int

    @property
    def has_valid_name(self) -> bool:
        return bool(_NAME.match(self.name))

    @property
    def is_utf_8(self) -> bool:
        """For text that was decoded with surrogateescape. One that is not makes systemd drop the whole file."""
        return not any("\udc80" <= character <= "\udcff" for character in self.name + self.value)


def parse(text: str) -> dict[str, str]:
    return variables(assignments(text))


def variables(assigned: Iterable[Assignment]) -> dict[str, str]:
    """The last assignment to a name wins."""
    return {each.name: each.value for each in assigned if each.has_valid_name}


def assignments(text: str) -> Iterator[Assignment]:
    """Like systemd, pass over a line with no `=`."""
    position, line = 0, 1
    while (start := _end(_SKIPPED, text, position)) < len(text):
        end = _end(_KEY, text, start)
        if text.startswith("=", end):
            name = text[start:end].strip(" \t")
            value, end = _value(text, end + 1)
            yield Assignment(name, value, line + text.count("\n", position, start))
        position, line = end, line + text.count("\n", position, end)


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _value(text: str, position: int) -> tuple[str, int]:
    """Quotes count only before the first bare character."""
    parts = []
    while quoted := _QUOTED.match(text, position):
        single, double = quoted.groups()
        parts.append(single if double is None else _unescape(r'\\(["\\`$\n])', double))
        position = quoted.end()
    if bare := _BARE.match(text, position):
        parts.append(_unescape(r"\\([\s\S]?)", bare.group(1)))
        position = bare.end()
    return "".join(parts), position


def _unescape(escape: str, text: str) -> str:
    return re.sub(escape, lambda match: match.group(1).strip("\r\n"), text)

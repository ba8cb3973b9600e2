"""systemd's EnvironmentFile format, which looks like shell and is not."""

from __future__ import annotations

import re

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*\Z")
# A carriage return ends a line too.
_SKIPPED = re.compile(r"(?:[ \t\r\n]+|[#;](?:\\.|[^\r\n\\])*)*", re.S)
_KEY = re.compile(r"[^=\r\n]*")
_QUOTED = re.compile(r"""[ \t]*(?:'([^']*)'?|"((?:\\.|[^"\\])*)"?)""", re.S)
_BARE = re.compile(r"[ \t]*((?:\\.|[^\r\n\\])*)", re.S)


def parse(text: str) -> dict[str, str]:
    """Return the assignments; the last one of a name wins. Like systemd, pass over what is no assignment."""
    values: dict[str, str] = {}
    position = 0
    while True:
        position = _end(_SKIPPED, text, position)
        if position >= len(text):
            return values
        key_end = _end(_KEY, text, position)
        name = text[position:key_end].strip(" \t")
        position = key_end
        if text.startswith("=", position):
            value, position = _value(text, position + 1)
            if _NAME.match(name):
                values[name] = value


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
        parts.append(_unescape(r"\\([\s\S])", bare.group(1).rstrip(" \t")))
        position = bare.end()
    return "".join(parts), position


def _unescape(escape: str, text: str) -> str:
    return re.sub(escape, lambda match: match.group(1).strip("\r\n"), text)

"""systemd's unit file format, and how it splits and expands a command line."""

from __future__ import annotations

import re
from typing import Callable, Iterator, Mapping

_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\\.?|[^\s"'\\])+""", re.S)
_PART = re.compile(r""""((?:\\.|[^"\\])*)"?|'((?:\\.|[^'\\])*)'?|((?:\\.?|[^"'\\])+)""", re.S)
_BRACED = re.compile(r"\$\$|\$\{(\w+)\}")
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|[0-3][0-7]{2}|.)", re.S)
_ESCAPES = {"n": "\n", "t": "\t", "s": " "}


def assignments(text: str, section: str) -> Iterator[tuple[str, str]]:
    """Yield one section's keys and values, in order."""
    current = ""
    for line in _logical_lines(text):
        if line.startswith("["):
            current = line.strip("[]")
        elif current == section and "=" in line:
            key, _, value = line.partition("=")
            yield key.strip(), value.strip()


def split_words(text: str) -> list[str]:
    """Split a setting of a unit file, which has C's escapes."""
    return _split(text, _c_escape)


def split_variable(text: str) -> list[str]:
    """Split the value of a variable, in which a backslash only protects the next character."""
    return _split(text, lambda escape: escape.group()[1:])


def expand(word: str, environment: Mapping[str, str]) -> list[str]:
    """`$NAME` alone becomes any number of words; `${NAME}` stays within its word."""
    if re.fullmatch(r"\$\w+", word):
        return split_variable(environment.get(word[1:], ""))
    return [_BRACED.sub(lambda match: environment.get(match.group(1), "") if match.group(1) else "$", word)]


def _logical_lines(text: str) -> Iterator[str]:
    pending = ""
    for raw in text.lstrip("\ufeff").split("\n"):
        line = raw.strip()
        if line.startswith(("#", ";")):
            continue
        if line.endswith("\\"):
            pending += line[:-1] + " "
        else:
            yield pending + line
            pending = ""
    yield pending


def _split(text: str, unescape: Callable[[re.Match[str]], str]) -> list[str]:
    words = (_PART.findall(word) for word in _WORD.findall(text))
    return ["".join(_ESCAPE.sub(unescape, "".join(part)) for part in parts) for parts in words]


def _c_escape(escape: re.Match[str]) -> str:
    code = escape.group()[1:]
    if len(code) == 3:
        return chr(int(code[1:], 16) if code[0] == "x" else int(code, 8))
    return _ESCAPES.get(code, code)

"""systemd's unit file format, and how it splits and expands a command line."""

from __future__ import annotations

import re
from typing import Iterator, Mapping

_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\\.?|[^\s"'\\])+""", re.S)
_PART = re.compile(r""""((?:\\.|[^"\\])*)"?|'((?:\\.|[^'\\])*)'?|((?:\\.?|[^"'\\])+)""", re.S)
_BRACED = re.compile(r"\$\$|\$\{(\w+)\}")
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
    return ["".join(_unescape("".join(part)) for part in _PART.findall(word)) for word in _WORD.findall(text)]


def expand(word: str, environment: Mapping[str, str]) -> list[str]:
    """`$NAME` alone becomes any number of words; `${NAME}` stays within its word."""
    if re.fullmatch(r"\$\w+", word):
        return split_words(environment.get(word[1:], ""))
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


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match.group(1), match.group(1)), text)

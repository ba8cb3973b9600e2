"""The kernel's command line."""

from __future__ import annotations

import re
from typing import Sequence

_WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')


def split(line: str) -> list[str]:
    """Return the kernel's own words, as they are spelt. Those after `--` are for init."""
    words = _WORD.findall(line)
    return words[: words.index("--")] if "--" in words else words


def parts(word: str) -> tuple[str, str | None]:
    """Return name and value. Quotes are not part of either, and dashes in a name count as underscores."""
    name, has_value, value = word.replace('"', "").partition("=")
    return name.replace("-", "_"), value if has_value else None


def is_named_by(word: str, patterns: Sequence[str]) -> bool:
    """A pattern is a whole word, or a name that stands for all of its values."""
    return word in patterns or word.partition("=")[0] in patterns


def changed(words: Sequence[str], present: Sequence[str], absent: Sequence[str]) -> list[str]:
    kept = [word for word in words if word in present or not is_named_by(word, absent)]
    return kept + [word for word in dict.fromkeys(present) if word not in kept]


def edit(line: str, present: Sequence[str], absent: Sequence[str]) -> str:
    words = split(line)
    return " ".join([*changed(words, present, absent), *_WORD.findall(line)[len(words) :]])

"""The shape of a YAML or JSON file without its values, so that a file with secrets can be parsed elsewhere.

Only punctuation and a fixed set of words get through. Every other word becomes a numbered placeholder,
so a layout that is misread here can spoil the outline, but cannot reveal anything.
"""

from __future__ import annotations

import json
import re
from typing import Collection

_WORD = r"(?:[^\s,\[\]{}:]|:(?=[^\s,\[\]{}]))+"
_TOKEN = re.compile(
    "|".join(
        (
            r"(?P<comment>(?<!\S)#[^\r\n]*)",
            r"""(?P<quoted>"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?P<colon>[ \t]*:)?""",
            r"(?P<gap>(?<=\S)[ \t]+)",
            r"""(?P<mark>[&*"']|(?:[-?]|---|\.\.\.|[|>][-+]?[1-9]?[-+]?|!!str|%YAML 1\.1)(?!\S))""",
            _WORD,
        )
    ),
    re.ASCII | re.DOTALL,
)
_YAML_WORDS = frozenset({"<<", "~", "null", "true", "True", "TRUE", "yes", "false", "False", "FALSE", "no"})


class Outline:
    def __init__(self, document: str, public: Collection[str]) -> None:
        self._public = public
        self._placeholders: dict[str, str] = {}
        self.text = _TOKEN.sub(self._masked, document.lstrip("\ufeff"))
        """Has the document's lines. Equal words have equal placeholders."""

    def restore(self, value: str) -> str:
        """Return what a value of the outline stands for."""
        words = {placeholder: word for word, placeholder in self._placeholders.items()}
        return re.sub(r"_\d+_", lambda found: words[found.group()], value)

    def _masked(self, token: re.Match[str]) -> str:
        if token["comment"]:
            return ""
        if token["gap"]:
            return " "
        if not token["quoted"]:
            return token["mark"] or self._word(token)
        masked = json.dumps(re.sub(_WORD, self._word, _unquoted(token["quoted"]), flags=re.ASCII))
        # An escaped line break adds nothing to a string, and keeps the line numbers.
        return masked[:-1] + "\\\n" * token["quoted"].count("\n") + ('": ' if token["colon"] else '"')

    def _word(self, found: re.Match[str]) -> str:
        word = found.group()
        if word in self._public or word in _YAML_WORDS:
            return word
        return self._placeholders.setdefault(word, f"_{len(self._placeholders)}_")


def _unquoted(quoted: str) -> str:
    if quoted.startswith("'"):
        return _folded(quoted[1:-1]).replace("''", "'")
    folded = _folded(re.sub(r"\\\r?\n[ \t]*", "", quoted))
    try:
        return str(json.loads(folded, strict=False))
    except ValueError:
        return folded[1:-1]


def _folded(text: str) -> str:
    """A line break in quotes is a space, and an empty line is a line break."""
    return re.sub(r"\s+", lambda gap: _fold(gap.group()), text)


def _fold(gap: str) -> str:
    breaks = gap.count("\n")
    return ("\n" * (breaks - 1) or " ") if breaks else gap

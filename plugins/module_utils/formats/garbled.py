"""Lines that are meant for something, and that their reader passes over in silence."""

from __future__ import annotations

from typing import Mapping

WHY = "a byte-order mark, a stray word or a missing separator"


def line_meant_for(word: str, files: Mapping[str, list[str]]) -> str | None:
    """Return the first file:line that starts with a word. Ask only where no line has taken effect."""
    for path, lines in files.items():
        for number, line in enumerate(lines, 1):
            if word in line and line.lstrip("\ufeff").replace("=", " ").split()[:1] == [word]:
                return f"{path}:{number}"
    return None

"""modprobe.d and modules-load.d files."""

from __future__ import annotations

import os
from typing import Iterator


def module_name(name_or_path: str) -> str:
    """To the kernel, a dash and an underscore are the same."""
    return os.path.basename(name_or_path).partition(".ko")[0].replace("-", "_")


def directives(lines: list[str]) -> Iterator[tuple[int, str, str, str]]:
    """Yield the first line number, the command, the module and the rest of each directive of modprobe.d."""
    pending, first = "", 1
    for number, line in enumerate([*lines, ""], 1):
        if line.endswith("\\"):
            pending += line[:-1]
            continue
        # kmod splits on blanks alone: with a carriage return, a name matches no module.
        words = [word for word in (pending + line).replace("\t", " ").split(" ") if word]
        if len(words) >= 2 and not words[0].startswith("#"):
            yield first, words[0], module_name(words[1]), " ".join(words[2:])
        pending, first = "", number + 1


def listed(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the line number and name of each module in a modules-load.d file, which has no trailing comments."""
    for number, line in enumerate(lines, 1):
        if line.strip()[:1] not in ("", "#", ";"):
            yield number, line.strip().replace("-", "_")

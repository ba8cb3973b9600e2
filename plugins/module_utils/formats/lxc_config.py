"""A container's settings: `key = value` for LXC, and `key: value` for Proxmox, whose snapshots follow in sections."""

from __future__ import annotations

import re
from typing import Sequence

_SETTING = re.compile(r"\s*([\w.]+)\s*[=:]\s*(.*?)\s*$")


def settings(text: str) -> list[tuple[str, str]]:
    return [setting for setting in map(_setting, _split(text)[0]) if setting]


def with_added(text: str, added: Sequence[tuple[str, str]], separator: str) -> str:
    own, rest = _split(text)
    if added and own and not own[-1].endswith("\n"):
        own[-1] += "\n"
    return "".join([*own, *(f"{key}{separator}{value}\n" for key, value in added), *rest])


def without(text: str, removed: Sequence[tuple[str, str]]) -> str:
    own, rest = _split(text)
    return "".join([*(line for line in own if _setting(line) not in removed), *rest])


def lacking(present: Sequence[tuple[str, str]], wanted: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    return [setting for setting in wanted if not any(_covers(other, setting) for other in present)]


def _covers(present: tuple[str, str], wanted: tuple[str, str]) -> bool:
    """A mount of the same source at the same place will do, and so will wider access to the same device."""
    return present[0] == wanted[0] and present[1].split()[:2] == wanted[1].split()[:2]


def _setting(line: str) -> tuple[str, str] | None:
    found = _SETTING.match(line)
    return (found.group(1), found.group(2).strip("\"'")) if found else None


def _split(text: str) -> tuple[list[str], list[str]]:
    """Return the lines of the container itself, and those from the gap before the first section."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    end = next((index for index, line in enumerate(lines) if line.startswith("[")), len(lines))
    while 0 < end < len(lines) and not lines[end - 1].strip():
        end -= 1
    return lines[:end], lines[end:]

"""A generated grub.cfg, read far enough to tell which kernel boots next, and with what."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Mapping, NamedTuple, Sequence

_QUOTED = r"""('(?:[^']|'\\'')*'|"[^"]*"|[^\s{]+)"""
_MENU = re.compile(rf"(?:menuentry|submenu)\s+{_QUOTED}")
_ID = re.compile(rf"(?:\$menuentry_id_option|--id)[\s=]+{_QUOTED}")
_LINUX = re.compile(r"linux(?:16|efi)?\s+(\S+)\s*(.*)")
_DEFAULT = re.compile(r"set default=(.*)")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


class Entry(NamedTuple):
    line: int
    kernel: str
    arguments: str


@dataclass
class _Item:
    names: list[str] = field(default_factory=list)
    entry: Entry | None = None
    children: list[_Item] = field(default_factory=list)


def environment(lines: Sequence[str]) -> dict[str, str]:
    """Read grubenv."""
    return {name: value for name, found, value in (line.partition("=") for line in lines) if found}


def default_entry(lines: Sequence[str], variables: Mapping[str, str]) -> Entry | None:
    """Return None where the entry is not in this file, as in an EFI stub or with boot loader specification files."""
    root, choice = _Item(), ""
    # None stands for a block that is no menu item, such as a function.
    open_blocks: list[_Item | None] = [root]
    for number, line in enumerate(map(str.strip, lines), 1):
        parent = open_blocks[-1]
        if line.startswith("#"):
            continue
        if line == "blscfg":
            return None
        if line.endswith("{"):
            open_blocks.append(_opened(line, parent))
        elif line == "}" and len(open_blocks) > 1:
            open_blocks.pop()
        elif parent and not parent.entry and (linux := _LINUX.match(line)):
            parent.entry = Entry(number, linux.group(1), _expand(linux.group(2), variables))
        elif parent is root and (default := _DEFAULT.match(line)):
            choice = _expand(default.group(1).strip("\"'"), variables)
    chosen = _find(root, variables.get("next_entry") or choice) or _find(root, "0")
    return chosen.entry if chosen else None


def _opened(line: str, parent: _Item | None) -> _Item | None:
    menu = _MENU.match(line)
    if not menu or parent is None:
        return None
    names = [str(len(parent.children)), *(name.strip("\"'") for name in (menu.group(1), *_ID.findall(line)))]
    parent.children.append(_Item(names))
    return parent.children[-1]


def _find(menu: _Item, choice: str) -> _Item | None:
    """A choice is a path of numbers, titles or ids, such as `1>2`."""
    first, _, rest = choice.partition(">")
    item = next((child for child in menu.children if first in child.names), None)
    return (_find(item, rest) or _find(item, "0")) if item and item.children else item


def _expand(text: str, variables: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda match: variables.get(match.group(1), match.group(0)), text)

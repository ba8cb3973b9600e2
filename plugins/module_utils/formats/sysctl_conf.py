"""sysctl.d files, as systemd-sysctl reads them."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import Iterable, Iterator, NamedTuple

# Two names for one switch.
_ALIASES = {"net.ipv4.ip_forward": "net.ipv4.conf.all.forwarding"}
_SWAP_SEPARATORS = str.maketrans("./", "/.")


class Assignment(NamedTuple):
    key: str
    value: str | None
    """None for `-key`, which only exempts the key from patterns."""
    file: str
    line: int


def dotted(key: str) -> str:
    """Spell a key with dots. In that form, a slash stands for the dot in a name such as eth0.100."""
    return key.strip("/").translate(_SWAP_SEPARATORS) if re.match(r"[^.]*/", key) else key


def proc_path(key: str) -> str:
    return f"/proc/sys/{key.translate(_SWAP_SEPARATORS)}"


def names_of(key: str) -> list[str]:
    return [key, _ALIASES[key]] if key in _ALIASES else [key]


def same_value(one: str | None, other: str) -> bool:
    return one is not None and one.split() == other.split()


def parse(text: str, file: str) -> Iterator[Assignment]:
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        key, equals, value = line.partition("=")
        # There are no trailing comments, but the kernel stops reading a number at a blank.
        value = re.sub(r"^\s*(-?\d+)\s+[#;].*", r"\1", value)
        if not line.startswith(("#", ";")) and (equals or line.startswith("-")):
            yield Assignment(dotted(key.lstrip("-").strip()), value.strip() if equals else None, file, number)


def winner(assignments: Iterable[Assignment], key: str) -> Assignment | None:
    """Return the assignment that is written last to a key."""
    # Like systemd: a new value moves a key to the end of the queue, and a repeated one keeps its place.
    queue: dict[str, Assignment] = {}
    for assignment in assignments:
        if assignment.key in queue and queue[assignment.key].value != assignment.value:
            del queue[assignment.key]
        queue[assignment.key] = assignment
    for assignment in reversed(list(queue.values())):
        for name in names_of(key):
            by_pattern = name not in queue and fnmatchcase(name, assignment.key)
            if assignment.value is not None and (assignment.key == name or by_pattern):
                return assignment
    return None


def with_values(content: bytes, values: dict[str, str]) -> bytes:
    """Set keys, each on the last line that has it, or else at the end."""
    lines = content.decode("latin-1").split("\n")
    present = {assignment.key: assignment for assignment in parse("\n".join(lines), "")}
    for key, value in values.items():
        if key not in present:
            lines[-1:] = [*filter(None, lines[-1:]), f"{key} = {value}", ""]
        elif present[key].value != value:
            lines[present[key].line - 1] = f"{key} = {value}"
    return "\n".join(lines).encode("latin-1")

"""fstab, as systemd reads it."""

from __future__ import annotations

import re
from typing import NamedTuple

from .mountinfo import unescape

# systemd splits on blanks alone, so a carriage return stays part of the last field.
FIELD = re.compile(r"[^ \t]+")
_TAG = re.compile(r"""(UUID|LABEL|PARTUUID|PARTLABEL)=(["']?)(.*)\2""")
_UNSAFE_FOR_UDEV = re.compile(r"[^\w#+\-.:=@]")


class Line(NamedTuple):
    number: int
    source: str
    """As written: a path, or a tag such as UUID=."""
    type: str
    options: list[str]

    @property
    def device(self) -> str:
        return device_of(self.source)

    @property
    def at_boot(self) -> bool:
        """For systemd the last of auto and noauto wins. Whatever it skips, `swapon -a` skips too."""
        return [option for option in self.options if option in ("auto", "noauto")][-1:] != ["noauto"]


def parse(content: bytes) -> list[Line]:
    found = []
    for number, line in enumerate(content.decode("latin-1").split("\n"), 1):
        fields = fields_of(line)
        if len(fields) >= 3:
            source = unescape(fields[0]).encode("latin-1", "replace").decode(errors="replace")
            found.append(Line(number, source, fields[2].rstrip("\r"), fields[3].split(",") if len(fields) > 3 else []))
    return found


def fields_of(line: str) -> list[str]:
    return [] if line.lstrip(" \t").startswith("#") else FIELD.findall(line)


def device_of(source: str) -> str:
    tag = _TAG.fullmatch(source)
    if tag is None:
        return source
    name = _UNSAFE_FOR_UDEV.sub(lambda match: f"\\x{ord(match.group()):02x}", tag.group(3))
    return f"/dev/disk/by-{tag.group(1).lower()}/{name}"

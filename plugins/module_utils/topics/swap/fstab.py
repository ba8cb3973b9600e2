"""The swap lines of fstab and crypttab. Text is Latin-1 while it is edited, so that every byte survives."""

from __future__ import annotations

from typing import Collection

from ...formats.fstab import FIELD, Line, fields_of, parse


def swap_lines(content: bytes) -> list[Line]:
    return [line for line in parse(content) if line.type == "swap"]


def with_swap_noauto(content: bytes) -> bytes:
    """Lines are kept, not commented out: with no swap line at all, systemd looks for swap partitions by itself."""
    return _with_noauto(content, {line.number for line in swap_lines(content) if line.at_boot})


def with_idle_swap(content: bytes, source: str) -> bytes:
    separator = b"\n" if content and not content.endswith(b"\n") else b""
    return content + separator + f"{source} none swap noauto 0 0\n".encode()


def crypttab_with_noauto(content: bytes, devices: Collection[str]) -> bytes:
    """Keep the given /dev/mapper devices from being set up and formatted at each boot."""
    numbers = set()
    for number, line in enumerate(content.decode("latin-1").split("\n"), 1):
        fields = fields_of(line.rstrip("\r"))
        options = fields[3].split(",") if len(fields) > 3 else []
        if "swap" in options and "noauto" not in options and f"/dev/mapper/{fields[0]}" in devices:
            numbers.add(number)
    return _with_noauto(content, numbers)


def _with_noauto(content: bytes, numbers: Collection[int]) -> bytes:
    lines = enumerate(content.decode("latin-1").split("\n"), 1)
    return "\n".join(_noauto(line) if number in numbers else line for number, line in lines).encode("latin-1")


def _noauto(line: str) -> str:
    line = line.rstrip("\r")
    fields = list(FIELD.finditer(line))
    if len(fields) == 3 or fields[3].group().startswith("#"):
        return f"{line[: fields[2].end()]} noauto 0 0{line[fields[2].end() :]}"
    kept = [option for option in fields[3].group().split(",") if option not in ("", "auto", "noauto")]
    return line[: fields[3].start()] + ",".join([*kept, "noauto"]) + line[fields[3].end() :]

"""Text that can neither drive a terminal nor forge a line in it."""

from __future__ import annotations


def printable(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(each if each.isprintable() else " " if each in "\t\n\xa0" else "?" for each in line)

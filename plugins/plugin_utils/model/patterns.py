"""A host's name, for the places where Ansible reads a pattern."""

from __future__ import annotations

import re


def exactly(name: str) -> str:
    """Return the pattern that matches this host and no other."""
    if re.fullmatch(r"[\w.-]+", name):
        return name
    # Beside a comma, spaces and colons part nothing, and a host's name counts before any wildcard in it.
    if re.fullmatch(r"[^\s,!&@]([^,]*[^\s,])?", name):
        return f"{name},"
    return "~" + re.sub(r"\W", lambda found: rf"\U{ord(found[0]):08x}", name) + r"\Z"

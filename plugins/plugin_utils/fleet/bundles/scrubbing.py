"""A last sweep for credentials, over all that goes into a bundle."""

from __future__ import annotations

import re
from typing import Any

from ....module_utils.host.scrub import HIDDEN, scrub

# Feature gates hold no secret, though some are named like one.
_GATES = re.compile(r"(?:\w+=(?:true|false)[, ]*)+", re.I)
_NEVER_CUT = 2**16
"""Up to this length, a log has its first line whole."""
_EDGE_OF_KEY = re.compile(r"-----(BEGIN|END) [A-Z ]{0,20}PRIVATE KEY-----")


def scrubbed(value: Any) -> Any:
    """Text with no secret stays as it is: a stray control character may be the very fault."""
    if isinstance(value, dict):
        return {scrubbed(key): scrubbed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(scrubbed, value))
    if isinstance(value, str) and not _GATES.fullmatch(value) and HIDDEN in (clean := scrub(value)):
        return clean
    return value


def without_named_secrets(value: Any, label: str = "") -> Any:
    """In the operator's variables, only a key or the flag before it may give a secret away."""
    if isinstance(value, dict):
        return {key: without_named_secrets(each, f"{key}=") for key, each in value.items()}
    if isinstance(value, list | tuple):
        flags = (f"{each} " if str(each).startswith("--") else label for each in value)
        return list(map(without_named_secrets, value, (label, *flags)))
    return HIDDEN if isinstance(value, str) and scrub(f"{label}x") == label + HIDDEN else value


def log_tail(text: str, most_bytes: int) -> bytes:
    """A tail may begin within a secret, past the words that would give it away. That part goes."""
    tail = text.encode(errors="replace")[-most_bytes:].decode(errors="ignore")
    if len(text) > _NEVER_CUT:
        tail = tail.partition("\n")[2]
    mark = _EDGE_OF_KEY.search(tail)
    return scrub(tail[mark.end() :] if mark and mark[1] == "END" else tail).encode()[-most_bytes:]

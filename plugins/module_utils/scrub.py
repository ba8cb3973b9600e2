"""Hides credentials in text that came from a node or a log, before anyone sees it."""

from __future__ import annotations

import re

HIDDEN = "********"

_SECRET_NAME = (
    r"(?:password|passwd|secret|token|auth|authorization|api[-_]?key|(?:secret|access|private)[-_]?key|key-data)"
)
_VALUE = r"""(?:\\?"(?:[^"\\\n]|\\[^"\n]|\\"(?![\s,}]|$))*\\?"|'[^'\n]*'|\[[^\]\n]*\]|(?:(?:Basic|Bearer) )?[^\s,]+)"""
_PATTERNS = (
    (re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,20}KEY-----|\Z)", re.S), HIDDEN),
    (re.compile(r"(://)[^\s/]{1,512}@"), rf"\1{HIDDEN}@"),
    (re.compile(r"(?i)(_proxy=[\"']?)[^\s/@]{1,512}@"), rf"\1{HIDDEN}@"),
    (re.compile(rf"(?i)({_SECRET_NAME}\\?[\"']?(?:[ \t]{{0,40}}=[ \t]{{0,40}}|:[ \t]{{0,40}})){_VALUE}"), rf"\1{HIDDEN}"),
    (re.compile(r"(?i)(Bearer )[\w.~+/=-]{12,}"), rf"\1{HIDDEN}"),
    # A bootstrap token, wherever it stands.
    (re.compile(r"\b([a-z0-9]{6}\.)[a-z0-9]{16}\b"), rf"\1{HIDDEN}"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def scrub(text: str) -> str:
    """Return text without credentials, and without characters that would drive a terminal."""
    for pattern, replacement in _PATTERNS:
        text = pattern.sub(replacement, text)
    return _CONTROL.sub("?", text.replace("\r", ""))

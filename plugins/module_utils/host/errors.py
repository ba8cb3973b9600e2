"""The one exception that node-side code raises on purpose."""

from __future__ import annotations


class NodeError(Exception):
    """Something could not be read or done. The message is for the operator."""


class NotAFile(NodeError):
    """A folder, a device or the like stands where a file is read."""


class TooSlow(NodeError):
    """A program did not end in time."""


def describe(error: BaseException) -> str:
    if isinstance(error, NodeError):
        return str(error)
    if isinstance(error, OSError):
        reason = error.strerror or str(error)
        return f"{error.filename}: {reason}" if error.filename else reason
    if isinstance(error, ImportError) and not (error.name or "").startswith("ansible"):
        return f"this Python is incomplete: {error}"
    return f"bug in kubeready.node: {type(error).__name__}: {error}"

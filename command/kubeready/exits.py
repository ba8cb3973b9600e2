"""The exit codes."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum

import click


class Exit(IntEnum):
    READY = 0
    BLOCKED = 1
    """Also for a host that fails the run in another way, as by a fix that went wrong."""
    WRONG_INPUT = 2
    UNKNOWN = 3


class WrongInput(click.ClickException):
    exit_code = Exit.WRONG_INPUT


def exit_for(statuses: Collection[str], has_failed: bool) -> Exit:
    if not statuses:
        return Exit.WRONG_INPUT
    if "blocked" in statuses:
        return Exit.BLOCKED
    if set(statuses) != {"ready"}:
        return Exit.UNKNOWN
    return Exit.BLOCKED if has_failed else Exit.READY

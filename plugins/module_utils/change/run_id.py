"""Names a run. The names sort by time."""

from __future__ import annotations

import os
import time

RUN_ID = r"\w[\w.-]*"
FIX_ARGUMENTS = {"run_id": {"type": "str"}, "findings": {"type": "list", "elements": "str", "default": []}}
"""By these, every fix module learns of the run that it is part of."""
_ROLLBACK = "-rollback"


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(3).hex()}"


def rollback_id(run_id: str) -> str:
    """A rollback keeps a log too, so that nothing is lost by it, but is never the run that the next one undoes."""
    return run_id + _ROLLBACK


def is_rollback(run_id: str) -> bool:
    return run_id.endswith(_ROLLBACK)

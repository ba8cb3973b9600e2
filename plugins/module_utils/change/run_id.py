"""Names a run. The names sort by time."""

from __future__ import annotations

import os
import time


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(3).hex()}"

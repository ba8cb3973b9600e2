"""The subcommands that need no Ansible."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from lab.paths import PROJECT

from .timing import Row

_LOG = 'E0102 10:00:00.000000 7 run.go:74] "command failed" err="running with swap on is not supported"\n'


def measure(rounds: int) -> Iterator[Row]:
    for arguments in ("explain", "why swap.active"):
        _seconds(arguments)
        seconds = statistics.median(_seconds(arguments) for _ in range(rounds))
        yield Row(f"`kubeready {arguments}`", f"{seconds:.2f} s", "under 1 s", seconds < 1)


def _seconds(arguments: str) -> float:
    # pip compiles what it installs.
    paths = {"PYTHONPATH": f"{PROJECT}/command:{PROJECT}/.collections", "PYTHONPYCACHEPREFIX": f"{PROJECT}/.cache/pyc"}
    environment = {**os.environ, **paths, "PYTHONDONTWRITEBYTECODE": ""}
    command, began = [sys.executable, "-m", "kubeready", *arguments.split()], time.monotonic()
    done = subprocess.run(command, env=environment, input=_LOG, capture_output=True, text=True, check=False)
    if "swap.active" not in done.stdout:
        raise SystemExit(f"kubeready {arguments} did not do the work that is measured:\n{done.stdout}{done.stderr}")
    return time.monotonic() - began

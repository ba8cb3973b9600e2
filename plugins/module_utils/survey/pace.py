"""How long to wait for a node. One that is starved is slow and gets there; a probe that hangs does not."""

from __future__ import annotations

import contextlib
import glob
import os
import time

from .request import Answer

MOST_STRETCH = 5
# Python and this code load within this on any node that is not starved.
_USUAL_START_SECONDS = 0.5


def stretch() -> float:
    """Return by how much to lengthen every wait, from how long this very process took to get here."""
    try:
        with open("/proc/self/stat") as stat:
            started = int(stat.read().rpartition(")")[2].split()[19]) / os.sysconf("SC_CLK_TCK")
    except OSError:
        return 1
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - started
    return min(max(age / _USUAL_START_SECONDS, 1), MOST_STRETCH)


def busy_seconds(pid: int) -> float:
    """Return for how long a process and its children have run, or waited for a CPU."""
    total = 0.0
    for task in glob.glob(f"/proc/{pid}/task/*"):
        with contextlib.suppress(OSError), open(f"{task}/schedstat") as times:
            total += sum(map(int, times.read().split()[:2])) / 1e9
        with contextlib.suppress(OSError), open(f"{task}/children") as children:
            total += sum(busy_seconds(int(child)) for child in children.read().split())
    return total


def too_slow(what: str) -> Answer:
    return {"error": f"{what}, at a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} CPUs", "timed_out": True}

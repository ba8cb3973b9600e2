"""The recent lines of a unit's present run, from the journal or from a file in klog's format."""

from __future__ import annotations

import re
import time
from typing import NamedTuple

from ..host.host import Host
from .logs import tail_of

# Counting lines from the end costs the same however large the journal is.
_JOURNAL_LINES = 5000
_STAMPED = re.compile(r"^(\d+\.\d+) \S+ \S+: (.*)", re.M)
_KLOG = re.compile(r"^([IWEF](\d\d)(\d\d) (\d\d):(\d\d):(\d\d)\..*)", re.M)
_DAY = 86400


class Logged(NamedTuple):
    age: float
    message: str


def recent_log(host: Host, invocation: str) -> list[Logged]:
    """Return them oldest first. They are not scrubbed."""
    if not invocation:
        return []
    options = ["--quiet", "--no-pager", "--all", "--output=short-unix", f"--lines={_JOURNAL_LINES}"]
    text = host.output(["journalctl", *options, f"_SYSTEMD_INVOCATION_ID={invocation}"])
    now = time.time()
    return [Logged(now - float(stamp), message) for stamp, message in _STAMPED.findall(text)]


def recent_klog(host: Host, path: str) -> list[Logged]:
    """Its lines bear the local time, and no year."""
    now, year, logged = time.time(), time.localtime().tm_year, []
    for line, *numbers in _KLOG.findall(tail_of(host, path) if host.exists(path) else ""):
        month, day, hour, minute, second = map(int, numbers)
        ages = (now - time.mktime((each, month, day, hour, minute, second, 0, 0, -1)) for each in (year, year - 1))
        logged.append(Logged(next(age for age in ages if age > -_DAY), line))
    return logged

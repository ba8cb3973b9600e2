"""Decides whether a host fails the run."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ...module_utils.host.scrub import scrub
from ..engine.catalog import NOTHING_CHECKED, RULES
from ..engine.judge import Verdict
from .entry import Entry
from .outlook import is_open

_GRAVE = ("blocker", "unknown")
_FAILING = {"never": (), "blocker": _GRAVE, "warning": (*_GRAVE, "warning"), "new": _GRAVE}
_UNREACHABLE = "the host is unreachable"


def failure(verdict: Verdict | None, fail_on: str, scope: Collection[str] = RULES) -> str | None:
    """Return why the host fails. No verdict means that it was unreachable.

    This guards installs, rolls and reboots, which an old blocker harms as much as a new one: `new` is `blocker` here.
    """
    if verdict is None:
        return None if fail_on == "never" else _UNREACHABLE
    own = (finding for finding in verdict.unwaived if finding.id in scope or finding.id in NOTHING_CHECKED)
    return _gravest(((each.id, each.severity, each.summary) for each in own), fail_on, verdict.cause)


def entry_failure(entry: Entry, fail_on: str) -> str | None:
    """The same for an entry of a report. With `new`, the host fails on whatever is new since its baseline."""
    since = entry.get("baseline") if fail_on == "new" else None
    if entry["status"] == "unreachable":
        return None if since and since["status"] == "unreachable" else failure(None, fail_on)
    counted = (each for each in entry["findings"] if is_open(each) and (since is None or each["id"] in since["new"]))
    found = ((each["id"], each["severity"], each["summary"]) for each in counted)
    return _gravest(found, "warning" if since else fail_on, entry["cause"])


def _gravest(findings: Iterable[tuple[str, str, str]], fail_on: str, cause: str | None) -> str | None:
    severities = _FAILING[fail_on]
    failing = [
        ((key != cause, severities.index(severity)), f"{key}: {summary}")
        for key, severity, summary in findings
        if severity in severities
    ]
    return scrub(min(failing, key=lambda pair: pair[0])[1]) if failing else None

"""What is new on a host since an earlier report, and what is gone."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ..model.errors import BadInput
from .entry import Entry, FindingEntry, SinceBaseline
from .merge import read_report
from .outlook import is_open


def read_baseline(path: str | Path) -> dict[str, Entry]:
    try:
        return read_report(Path(path).expanduser())
    except BadInput as error:
        raise BadInput(f"kubeready_baseline: {error}") from None


def compared(entries: Mapping[str, Entry], path: str | Path | None) -> dict[str, Entry]:
    if not path:
        return dict(entries)
    baseline = read_baseline(path)
    return {name: with_baseline(entry, baseline.get(name)) for name, entry in entries.items()}


def with_baseline(entry: Entry, before: Entry | None) -> Entry:
    """On a host that the baseline lacks, all is new."""
    faults, earlier = _faults(entry), _faults(before) if before else {}
    # What could not be looked for is not gone.
    is_whole = entry["status"] != "unreachable" and all(each["severity"] != "unknown" for each in faults.values())
    since = SinceBaseline(
        status=before["status"] if before else None,
        audited_at=before.get("audited_at") if before else None,
        new=[key for key, finding in faults.items() if is_open(finding) and _is_new(finding, earlier.get(key))],
        gone=[key for key in earlier if key not in faults and (is_whole or key in entry["passed"])],
    )
    return {**entry, "baseline": since}


def _faults(entry: Entry) -> dict[str, FindingEntry]:
    return {finding["id"]: finding for finding in entry["findings"] if finding["severity"] != "info"}


def _is_new(finding: FindingEntry, before: FindingEntry | None) -> bool:
    """One that got worse is new too."""
    if before is None or not is_open(before):
        return True
    if finding["severity"] != before["severity"]:
        return (before["severity"], finding["severity"]) != ("blocker", "warning")
    return not set(finding["when"]) <= set(before["when"])

"""Reads the reports of earlier runs, and makes one of them."""

from __future__ import annotations

import glob
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from ..model.errors import BadInput
from ..model.findings import Moment, Severity
from ..model.rule import Where
from .entry import Entry, FindingEntry
from .files import FORMAT
from .foreign import ensure_showable
from .outlook import STATUSES

_ENTRY_KEYS = ("status", "cause", "passed", "findings")
_FINDING_KEYS = FindingEntry.__annotations__.keys() - {"installer", "waived"}


def merge_files(patterns: Iterable[str]) -> dict[str, Entry]:
    """Of several entries for one host, the newest stands."""
    merged: dict[str, Entry] = {}
    for name, entry in _told_apart([pair for path in _paths(patterns) for pair in read_report(path).items()]):
        if name not in merged or str(entry.get("audited_at", "")) >= str(merged[name].get("audited_at", "")):
            merged[name] = entry
    ensure_showable(merged, "kubeready_reports: one of them has a damaged entry")
    return merged


def _told_apart(pairs: list[tuple[str, Entry]]) -> list[tuple[str, Entry]]:
    """Each machine that audits itself is `localhost`. Where there are several, they go by their own names."""

    def own_name(name: str, entry: Entry) -> str:
        node = entry.get("node")
        return str(node["hostname"]) if name == "localhost" and node and _has(node, ["hostname"]) else name

    machines = {own_name(name, entry) for name, entry in pairs if name == "localhost"} - {"localhost"}
    return [(own_name(name, entry), entry) for name, entry in pairs] if len(machines) > 1 else pairs


def read_report(path: Path) -> dict[str, Entry]:
    """A folder stands for the report in it."""
    file = path / "report.json" if path.is_dir() else path
    try:
        report = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"{file} cannot be read as JSON: {error}") from None
    return entries_of(report, str(file))


def entries_of(report: Any, source: str) -> dict[str, Entry]:
    if not isinstance(report, Mapping) or not isinstance(report.get("hosts"), Mapping):
        raise BadInput(f"{source} is no report: it has no hosts")
    if report.get("format") != FORMAT:
        raise BadInput(f"{source} has format {report.get('format')!r}, and this release reads format {FORMAT}")
    for name, entry in report["hosts"].items():
        if not _is_whole(entry):
            raise BadInput(f"{source}: the entry of {name} is not whole")
    return dict(report["hosts"])


def _is_whole(entry: Any) -> bool:
    if not _has(entry, _ENTRY_KEYS) or entry["status"] not in STATUSES or not isinstance(entry["findings"], list):
        return False
    return all(
        _has(finding, _FINDING_KEYS)
        and isinstance(finding["id"], str)
        and isinstance(finding["when"], list)
        and finding["severity"] in get_args(Severity)
        and all(moment in get_args(Moment) for moment in finding["when"])
        and _has(finding["fix"], ("where", "needs", "text"))
        and finding["fix"]["where"] in get_args(Where)
        for finding in entry["findings"]
    )


def _has(value: Any, keys: Iterable[str]) -> bool:
    return isinstance(value, Mapping) and all(key in value for key in keys)


def _paths(patterns: Iterable[str]) -> Iterator[Path]:
    for pattern in patterns:
        matches = sorted(map(Path, glob.glob(str(Path(pattern).expanduser()))))
        if not matches:
            raise BadInput(f"kubeready_reports: nothing matches {pattern}")
        yield from matches

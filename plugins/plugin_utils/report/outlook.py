"""How hosts stand, once what is waived and what the installer fixes are set aside."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from .entry import Entry, FindingEntry

STATUSES = ("blocked", "unknown", "unreachable", "ready")


def is_open(finding: FindingEntry) -> bool:
    return finding.get("installer") != "fixes" and "waived" not in finding


def with_doubts_folded(findings: Iterable[FindingEntry]) -> list[FindingEntry]:
    """Where one reason left many ids unknown, the first stands for them all."""
    alike: dict[object, list[FindingEntry]] = defaultdict(list)
    for finding in findings:
        is_doubt = finding["severity"] == "unknown" and is_open(finding)
        alike[finding["summary"] if is_doubt else id(finding)].append(finding)
    return [
        {**first, "summary": f"this and {len(rest)} more {first['summary']}"} if rest else first
        for first, *rest in alike.values()
    ]


def outlook(entry: Entry) -> str:
    severities = [finding["severity"] for finding in entry["findings"] if is_open(finding)]
    if entry["status"] != "blocked" or "blocker" in severities:
        return entry["status"]
    return "unknown" if "unknown" in severities else "ready"


def counts(entries: Mapping[str, Entry]) -> dict[str, int]:
    found = Counter(map(outlook, entries.values()))
    return {status: found[status] for status in STATUSES}


def totals(entries: Mapping[str, Entry]) -> str:
    parts = ", ".join(f"{count} {status}" for status, count in counts(entries).items() if count)
    return f"{counted(len(entries), 'host')}: {parts}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"

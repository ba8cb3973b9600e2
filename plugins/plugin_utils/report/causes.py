"""A fleet's report by cause: each finding once, with the hosts that have it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import get_args

from ..model.findings import Severity
from . import wording
from .entry import Entry, FindingEntry
from .outlook import counted, is_open, with_doubts_folded

_INSTALLER = {"fixes": "the installer fixes it", "fails": "the install fails", "breaks": "the install leaves it broken"}
_HYPERVISORS_APART = 3
_MOST_LINES = 20


@dataclass
class Cause:
    findings: dict[str, FindingEntry] = field(default_factory=dict)
    """By host."""
    hypervisors: dict[str, None] = field(default_factory=dict)
    explains: int = 0
    """On how many hosts it is the cause of a present failure."""

    @property
    def example(self) -> tuple[str, FindingEntry]:
        """Return the first host with the commonest wording, and its finding."""
        commonest = Counter(finding["summary"] for finding in self.findings.values()).most_common(1)[0][0]
        return next(pair for pair in self.findings.items() if pair[1]["summary"] == commonest)

    @property
    def is_grave(self) -> bool:
        finding = self.example[1]
        return is_open(finding) and finding["severity"] != "warning"

    @property
    def who(self) -> str:
        if not self.hypervisors:
            return counted(len(self.findings), "host")
        return f"{counted(len(self.findings), 'guest')} on {wording.some_of(list(self.hypervisors))}"


def causes(entries: Mapping[str, Entry]) -> list[Cause]:
    """Return the gravest first. Guests stand by their hypervisor, where that is the place of the fix."""
    groups: dict[object, dict[str, Cause]] = defaultdict(lambda: defaultdict(Cause))
    for name, entry in entries.items():
        for finding in with_doubts_folded(entry["findings"]):
            if finding["severity"] != "info":
                key = finding["id"], finding["severity"], finding.get("installer"), "waived" in finding
                hypervisor = entry.get("node", {}).get("hypervisor") if finding["fix"]["where"] == "host" else None
                cause = groups[(*key, bool(hypervisor))][hypervisor or ""]
                cause.findings[name] = finding
                cause.hypervisors.update(dict.fromkeys(filter(None, [hypervisor])))
                cause.explains += finding["id"] == entry["cause"]
    apart = (list(group.values()) for group in groups.values())
    return sorted((cause for parts in apart for cause in _joined_if_many(parts)), key=_rank)


def blocks(entries: Mapping[str, Entry]) -> Iterator[tuple[str, list[str]]]:
    """Yield a status, for its colour, and lines. Their number does not grow with the fleet.

    Beside graver findings, a warning takes one line.
    """
    found = causes(entries)
    has_grave = any(cause.is_grave for cause in found)
    for cause in (each for each in found if each.is_grave or not has_grave):
        host, finding = cause.example
        is_alike = all(other["summary"] == finding["summary"] for other in cause.findings.values())
        installer = f" ({_INSTALLER[finding['installer']]})" if "installer" in finding else ""
        status = {"blocker": "blocked", "unknown": "unknown"}.get(finding["severity"]) if is_open(finding) else None
        lines = [
            f"{cause.who}: {wording.title(finding)}{installer}",
            f"    on {wording.some_of(list(cause.findings))}{'' if is_alike else f'; the wording is that of {host}'}",
            *f"    {wording.advice(finding)}".replace("\n", "\n      ").split("\n"),
            *(f"      {line}" for line in (f"# for {host}", *wording.commands(finding)) if "waived" not in finding),
        ]
        yield status or "ready", lines
    if lost := [name for name, entry in entries.items() if entry["status"] == "unreachable"]:
        error = f"    {lost[0]}: {entries[lost[0]].get('error')}"
        yield "unreachable", [f"{counted(len(lost), 'host')} UNREACHABLE: {wording.some_of(lost)}", error]
    minor = {
        wording.title(cause.example[1]): list(cause.findings) for cause in found if has_grave and not cause.is_grave
    }
    lists = {"Also": minor, **comparisons(entries), "What the run did": outcomes(entries)}
    for heading, hosts in lists.items():
        lines = [f"{text} ({counted(len(names), 'host')}: {wording.some_of(names)})" for text, names in hosts.items()]
        if lines:
            yield "ready", [f"{heading}:", *(f"    {line}" for line in wording.at_most(_MOST_LINES, lines))]


def comparisons(entries: Mapping[str, Entry]) -> dict[str, dict[str, list[str]]]:
    """Return, by heading, the hosts of which each line holds."""
    unlike = (
        (wording.difference(each), name) for name, entry in entries.items() for each in entry.get("differences", [])
    )
    since = {name: entry["baseline"] for name, entry in entries.items() if "baseline" in entry}
    lost = [name for name, each in since.items() if entries[name]["status"] == "unreachable" != each["status"]]
    return {
        "New since the baseline": _commonest_first(
            [
                *((key, name) for name, each in since.items() for key in each["new"]),
                *(("unreachable", name) for name in lost),
            ]
        ),
        "Gone since the baseline": _commonest_first(
            (key, name) for name, each in since.items() for key in each["gone"]
        ),
        "Unlike their ready peers": _commonest_first(unlike),
    }


def outcomes(entries: Mapping[str, Entry]) -> dict[str, list[str]]:
    """Return the hosts by what a repair did with them, failures first."""
    hosts: dict[tuple[int, str], list[str]] = defaultdict(list)
    for name, entry in entries.items():
        if done := entry.get("remediation"):
            verb = "would fix" if done["check_mode"] else "fixed"
            undone = f"{'would undo' if done['check_mode'] else 'undid'} run {done.get('undone')}"
            costs = dict.fromkeys(wording.cost(step) for step in done.get("plan", []) if step["allowed"])
            kinds = (
                [f"FAILED {error}" for error in done["errors"]],
                [f"not changed: {done['withheld']}"] if done["withheld"] else [],
                [f"{verb} {finding_id}" for finding_id in done["fixed"]],
                [undone] if done.get("undone") and done["changes"] else [],
                [f"impact: {cost}" for cost in costs if done["check_mode"]],
                [f"not fixed, {each}: {reason}" for each, reasons in done["left"].items() for reason in reasons],
                [f"note: {note}" for note in done["notes"]],
            )
            for rank, texts in enumerate(kinds):
                for text in texts:
                    hosts[rank, text].append(name)
    return {text: hosts[rank, text] for rank, text in sorted(hosts, key=lambda key: (key[0], -len(hosts[key])))}


def _commonest_first(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    hosts: dict[str, list[str]] = defaultdict(list)
    for text, name in pairs:
        hosts[text].append(name)
    return dict(sorted(hosts.items(), key=lambda item: -len(item[1])))


def _joined_if_many(parts: list[Cause]) -> list[Cause]:
    if len(parts) <= _HYPERVISORS_APART:
        return parts
    findings = {name: finding for part in parts for name, finding in part.findings.items()}
    hypervisors = dict.fromkeys(name for part in parts for name in part.hypervisors)
    return [Cause(findings, hypervisors, sum(part.explains for part in parts))]


def _rank(cause: Cause) -> tuple[bool, int, int, int]:
    finding = cause.example[1]
    return not is_open(finding), get_args(Severity).index(finding["severity"]), -cause.explains, -len(cause.findings)

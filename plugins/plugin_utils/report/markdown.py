"""report.md, for a ticket: the fleet by cause, then each host that has something to tell."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from . import wording
from .causes import causes, comparisons
from .entry import Entry, Remediation
from .outlook import STATUSES, outlook, totals, with_doubts_folded
from .printable import printable


def render(entries: Mapping[str, Entry]) -> str:
    lines = ["# Kubelet readiness", "", totals(entries)]
    if found := causes(entries):
        lines += ["", "| Where | Finding | Hosts |", "|---|---|---|"]
        for cause in found:
            cells = (cause.who, wording.title(cause.example[1]), wording.some_of(list(cause.findings)))
            lines.append(f"| {' | '.join(map(_text, cells))} |")
    for heading, hosts in comparisons(entries).items():
        if hosts:
            items = (f"- {_text(f'{text}: {wording.some_of(names)}')}" for text, names in hosts.items())
            lines += ["", f"## {heading}", "", *items]
    for name, entry in sorted(entries.items(), key=lambda item: STATUSES.index(outlook(item[1]))):
        if details := list(_details(entry)):
            lines += ["", f"## {_text(name)}: {outlook(entry)}", "", *details]
    return "\n".join(map(printable, lines)) + "\n"


def _details(entry: Entry) -> Iterator[str]:
    if "error" in entry:
        yield f"- {_text(entry['error'])}"
    for finding in with_doubts_folded(entry["findings"]):
        yield f"- {'**Cause:** ' * (finding['id'] == entry['cause'])}{_text(wording.title(finding))}"
        if finding["severity"] != "info":
            yield from (f"  - {_text(line)}" for line in (*finding["evidence"], wording.advice(finding)))
            yield from _code(list(wording.commands(finding)))
    yield from (f"- **Unlike its peers:** {_text(wording.difference(each))}" for each in entry.get("differences", []))
    if changed := wording.since_baseline(entry):
        yield f"- **Since the baseline:** {_text(changed)}"
    if "remediation" in entry:
        yield from (f"- **{label}:** {_text(text)}" for label, text in _work(entry["remediation"]))


def _code(lines: list[str]) -> list[str]:
    """The fence is longer than any run of backticks within it."""
    fence = "```" + max(re.findall("`+", "".join(lines)), key=len, default="")
    return [f"    {line}" for line in (f"{fence}sh", *lines, fence)] if lines else []


def _work(done: Remediation) -> Iterator[tuple[str, str]]:
    if done["withheld"]:
        yield "Not changed", done["withheld"]
    yield from (("Planned" if done["check_mode"] else "Done", change) for change in wording.work(done))
    yield from (("Not fixed", f"{each}: {reason}") for each, reasons in done["left"].items() for reason in reasons)
    yield from (("Note", note) for note in done["notes"])
    yield from (("Failed", error) for error in done["errors"])


def _text(text: str) -> str:
    """Escape what could start markup, a link or a mention, inline or at the start of a line."""
    inline = re.sub(
        r"[\\`*\[\]<>|&~#!@$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(text.split())
    )
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", inline)

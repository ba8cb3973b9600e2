"""Prints under Ansible's own output. `debug` would escape the newlines."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from ansible import constants
from ansible.utils.display import Display

from ..report import overview
from ..report.entry import Entry
from ..report.files import report_of, write_reports
from ..report.printable import printable
from ..report.query import compile_query

_CALLBACK: str = constants.DEFAULT_STDOUT_CALLBACK  # type: ignore[attr-defined]
IS_UNDER_COMMAND = _CALLBACK == "kubeready.node.command"
# Any other callback may print a document, such as JSON, and then standard output is its alone.
_IS_FOR_PEOPLE = _CALLBACK.rpartition(".")[2] in ("default", "minimal", "oneline", "debug", "yaml", "awx_display")
_COLORS = {"blocked": "red", "unknown": "yellow", "unreachable": "bright red", "ready": "green"}


def show(entries: Mapping[str, Entry]) -> None:
    for status, (headline, *details) in overview.blocks(entries):
        say(headline, color=_COLORS.get(status or ""))
        if status or details:
            say("".join(f"{line}\n" for line in details) + "\n" * bool(status))


def say(text: str, color: str | None = None) -> None:
    Display().display(text, color=color, stderr=not (_IS_FOR_PEOPLE or IS_UNDER_COMMAND))


def progress(text: str) -> None:
    Display().display(printable(text), stderr=True)


def warn(text: str) -> None:
    Display().warning(printable(text))


def publish(entries: Mapping[str, Entry], directory: Path | None, query: object) -> None:
    if directory:
        say(f"Report: {write_reports(directory, entries)}, and beside it as HTML, Markdown, JUnit and metrics.prom")
    if query:
        say(json.dumps(compile_query(query)(report_of(entries)), indent=2))

"""One task of a play on one host, with nothing of Ansible in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ..engine.session import Session
from ..node.procedure import ModuleResult
from ..report.baseline import with_baseline
from ..report.entry import Entry
from ..report.gate import entry_failure
from .baseline import baseline_of
from .collected import Collected
from .run_store import RunStore


@dataclass(frozen=True)
class Task:
    host: str
    session: Session
    store: RunStore
    variable: Callable[[str], Any]
    shows_diff: bool = False

    def __post_init__(self) -> None:
        # A bad baseline must stop the run before any change.
        if path := self.session.options.baseline:
            baseline_of(self.host, path, self.store)

    def compared(self, entry: Entry) -> Entry:
        path = self.session.options.baseline
        return with_baseline(entry, baseline_of(self.host, path, self.store)) if path else entry

    def report_look(self, entry: Entry) -> ModuleResult:
        """Report a look at the host that nothing hangs on, and so by default fails none."""
        return self.report(entry, entry_failure(self.compared(entry), self.session.options.fail_on or "never"))

    def report(self, entry: Entry, failure: str | None) -> ModuleResult:
        """Hand the host's entry to the report. The task does not fail: the report comes first."""
        entry = self.compared(entry)
        Collected(self.store).add(self.host, entry, failure)
        return {"changed": False, "report": entry, "failure": failure}

    def diff(self, texts: Iterable[str]) -> ModuleResult:
        return {"diff": {"prepared": "".join(texts)}} if self.shows_diff else {}

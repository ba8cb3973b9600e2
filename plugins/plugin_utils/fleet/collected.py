"""The entries of one run, as its tasks hand them to the report."""

from __future__ import annotations

import time
from collections.abc import Iterable

from ..report.entry import Entry, Remediation, combined
from .run_store import RunStore, Shelf, Slot


class Collected:
    def __init__(self, store: RunStore) -> None:
        self._entries = Shelf[Entry](store, "collected.entries")
        self._remediations = Shelf[Remediation](store, "collected.remediations")
        self._failures = Shelf[str | None](store, "collected.failures")
        self._unshown = Shelf[bool](store, "collected.unshown")
        self._absent = Shelf[bool](store, "collected.absent")
        self.is_unpublished = Slot[bool](store, "collected.is_unpublished")
        self.stored = Slot[dict[str, Entry]](store, "collected.stored")
        """Those that `merge` or `replay` read, in place of any from nodes."""
        self.wrong_input = Slot[str](store, "collected.wrong_input")
        """A wrong value, which no `rescue` may pass off as one host's trouble."""

    def add(self, host: str, entry: Entry, failure: str | None) -> None:
        self._put(host, entry, failure)
        if done := entry.get("remediation"):
            earlier = self._remediations[host].get()
            self._remediations[host].put(combined(earlier, done) if earlier else done)

    def add_absent(self, host: str, entry: Entry, failure: str | None) -> None:
        """Add a host on which no task runs, so that another must fail in its place."""
        self._put(host, entry, failure)
        self._absent[host].put(True)

    def renew(self, host: str, entry: Entry, failure: str | None) -> None:
        """Record a later look at a host. What was done to it stands, and so does an earlier failure."""
        done = self._entries[host].read().get("remediation")
        self._put(host, {**entry, "remediation": done} if done else entry, self.failure(host) or failure)

    def failure(self, host: str) -> str | None:
        return self._failures[host].get()

    def failure_of_absent(self, hosts: Iterable[str]) -> str | None:
        return self._first_failure(host for host in hosts if self._absent[host].get())

    def share_failure(self, host: str, others: Iterable[str]) -> None:
        """Have a host fail if any of the others does."""
        if not self.failure(host):
            self._failures[host].put(self._first_failure(others))

    def has(self, host: str) -> bool:
        return self._entries[host].get() is not None

    def unseen(self) -> list[str]:
        """Those of which nothing could be checked."""
        return sorted(host for host, entry in self._entries.all().items() if not entry["passed"])

    def is_unshown(self, host: str) -> bool:
        return bool(self._unshown[host].get())

    def take_unshown(self, batch: Iterable[str]) -> dict[str, Entry]:
        """Take them in the order of the batch, and then those that have left it."""
        unshown = self._unshown.all()
        taken = {host: self._entries[host].read() for host in (*batch, *sorted(unshown)) if host in unshown}
        for host in taken:
            self._unshown[host].clear()
        return taken

    def whole_run(self) -> dict[str, Entry]:
        """Each host as it was last seen, with all that any role of this run did to it."""
        entries = self._entries.all()
        for host, done in self._remediations.all().items():
            entries[host]["remediation"] = done
        return entries

    def _first_failure(self, hosts: Iterable[str]) -> str | None:
        return next((f"stopped for {host}: {failure}" for host in hosts if (failure := self.failure(host))), None)

    def _put(self, host: str, entry: Entry, failure: str | None) -> None:
        self._entries[host].put({**entry, "audited_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())})
        self._failures[host].put(failure)
        self._unshown[host].put(True)
        self.is_unpublished.put(True)

"""The baseline, as the tasks of a run share it. It is read once: it is large, and this run may write over it."""

from __future__ import annotations

import hashlib

from ..report.baseline import read_baseline
from ..report.entry import Entry
from .run_store import RunStore, Shelf, Slot


def baseline_of(host: str, path: str, store: RunStore) -> Entry | None:
    name = f"baseline.{hashlib.sha256(path.encode()).hexdigest()}"
    entries, is_read = Shelf[Entry](store, name), Slot[bool](store, name)
    if not is_read.get():
        with store.exclusive():
            if not is_read.get():
                for each, entry in read_baseline(path).items():
                    entries[each].put(entry)
                is_read.put(True)
    return entries[host].get()

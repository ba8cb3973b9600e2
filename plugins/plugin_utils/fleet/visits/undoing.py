"""The stages of `rollback`: which run each host undoes, and in what order hypervisors and their guests go."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ....module_utils.change.run_id import rollback_id
from ...engine.catalog import NOTHING_CHECKED
from ...engine.repair import Repair
from ...model.errors import BadInput, Unreachable
from ...report.entry import unreachable_entry
from ...report.gate import failure
from ..audit import audit
from ..collected import Collected
from ..precautions import Precautions
from ..rollback import Rollback
from ..run_store import RunStore, Shelf, Slot
from ..selection import Selection
from ..task import Task
from .visit import Stage, Visit


class Undoing:
    """What the hosts of one rollback know of each other."""

    def __init__(self, store: RunStore) -> None:
        self.guests = Shelf[list[str]](store, "undoing.guests")
        """By hypervisor."""
        self.runs = Shelf[list[str]](store, "undoing.runs")
        """By host, those of which it has an undo log, the oldest first."""
        self.affected_guests = Slot[list[str]](store, "undoing.affected_guests")

    def begin(self, guests_of: Mapping[str, list[str]]) -> None:
        self.guests.clear()
        self.runs.clear()
        self.affected_guests.put([])
        for hypervisor, guests in guests_of.items():
            self.guests[hypervisor].put(guests)

    def confirm(self, wanted: str | None) -> str | None:
        """Refuse a run that no host knows. Return a warning if the hosts would undo different runs."""
        known = self.runs.all()
        runs = sorted({run for runs in known.values() for run in runs})
        if wanted and known and wanted not in runs:
            latest = f"the latest are {', '.join(runs[-5:])}" if runs else "they have none"
            raise BadInput(f"kubeready_run_id: no host that answered has an undo log of '{wanted}'; {latest}")
        last_runs = sorted({own[-1] for own in known.values() if own})
        if wanted or len(last_runs) < 2:
            return None
        return (
            f"These hosts were last changed by {len(last_runs)} different runs, the oldest {last_runs[0]}, and "
            f"each undoes its own. To undo the newest alone: -e kubeready_run_id={last_runs[-1]}"
        )


class RollbackVisit(Visit):
    def __init__(self, task: Task, stage: Stage) -> None:
        super().__init__(task, replace(task.session, run_id=rollback_id(task.session.run_id)), stage)
        self._undoing = Undoing(task.store)
        self._guests = self._undoing.guests[task.host].get() or []

    def goes_last(self) -> bool:
        return super().goes_last() or bool(self._guests)

    def has_work(self, record: Repair) -> bool:
        rollback = Rollback(self.session, record, bool(self._guests))
        has_work = rollback.has_work()
        self._undoing.runs[self.task.host].put(rollback.runs)
        # Whether a hypervisor's run is meant depends on those of its guests, which are being asked too.
        return has_work or bool(self._guests and rollback.runs)

    def work(self, record: Repair, precautions: Precautions) -> None:
        options, selected = self.session.options, Selection(self.task.store).hosts.get() or []
        if (hypervisor := options.intent.hypervisor) and hypervisor not in selected:
            record.notes.append(f"its hypervisor {hypervisor} is not among the hosts, and is not rolled back")
        if not options.run_id and (own := self._run_before_its_guests()):
            record.notes.append(
                f"a later run changed its guests, so this one stays; to undo it: kubeready_run_id={own}"
            )
        else:
            Rollback(self.session, record, bool(self._guests)).perform(precautions.announce)
        if self._guests and record.changes and not self.session.check_mode:
            affected = self._undoing.affected_guests
            affected.put([*affected.read(), *(guest for guest in self._guests if guest in selected)])

    def failure(self, record: Repair) -> str | None:
        return next(iter(record.refusals), None)

    def _run_before_its_guests(self) -> str | None:
        latest = [(self._undoing.runs[host].get() or [""])[-1] for host in (self.task.host, *self._guests)]
        return latest[0] if latest[0] and latest[0] < max(latest) else None


def recheck(task: Task) -> None:
    """A guest had its audit before its hypervisor went back."""
    try:
        verdict, entry = audit(task.session)
        # A guest that returns to its earlier findings is no failure.
        reason = failure(verdict, "blocker", NOTHING_CHECKED)
    except Unreachable as error:
        entry, reason = unreachable_entry(str(error)), "it did not answer after its hypervisor's rollback"
    Collected(task.store).renew(task.host, task.compared(entry), reason)

"""The mark that a run keeps on a node while it works there. Other runs see it, also from other controllers."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ...module_utils.change.open_runs import MARKS, OpenRun
from ..model.errors import Unreachable
from .run_store import Shelf
from .task import Task

_FOR_FIXES_SECONDS = 900
_MOST_NAMED = 5


class Mark:
    def __init__(self, task: Task) -> None:
        self._session = task.session
        self._state = Shelf[str](task.store, "marks.state")[task.host]
        """Empty while the mark stands, or else why it could not be set."""

    @property
    def failure(self) -> str | None:
        return self._state.get() or None

    def set(self) -> None:
        options = self._session.options
        if not self._session.check_mode and self._state.get() is None:
            try:
                result = self._write(int(options.drain_timeout + options.ready_timeout + _FOR_FIXES_SECONDS))
                self._state.put(str(result.get("msg")) if result.get("failed") else "")
            except Unreachable:
                self._state.put("it is unreachable")

    def lift(self, has_dead_ones: bool = False) -> None:
        """On a host that is lost, it stays."""
        if self._state.get() == "" or (has_dead_ones and not self._session.check_mode):
            with contextlib.suppress(Unreachable):
                self._write(0)
        self._state.clear()

    def _write(self, seconds: int) -> dict[str, object]:
        return self._session.change("run_mark", {"run": self._session.run_id, "seconds": seconds})


def others(runs: list[OpenRun], own: str) -> list[OpenRun]:
    return [each for each in runs if not each["run"].startswith(own)]


def described(runs: list[OpenRun]) -> Iterator[str]:
    for each in (each for each in runs if each["changes"]):
        more = f" and {len(each['changes']) - _MOST_NAMED} more" * (len(each["changes"]) > _MOST_NAMED)
        left = "".join(f" It left {path}." for path in each["leftovers"])
        yield (
            f"run {each['run']} {'was killed or still goes on' if each['may_live'] else 'was killed'}, having begun:"
            f" {'; '.join(each['changes'][:_MOST_NAMED])}{more}.{left} A remediate completes its work, and a rollback"
            f" with kubeready_run_id={each['run']} undoes it"
        )


def in_the_way(runs: list[OpenRun], own: str) -> str | None:
    rival = next((each["run"] for each in others(runs, own) if each["may_live"]), None)
    return rival and f"run {rival} is at work there; if it was killed, remove {MARKS}/{rival}"

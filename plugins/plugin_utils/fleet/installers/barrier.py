"""Keeps the hosts of a play in step where its strategy does not. Else one would install while another is examined."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...model.errors import BadInput
from ..collected import Collected
from ..run_store import RunStore, Shelf

_POINTS = ("examined", "judged")
_PATIENCE_SECONDS = 300
_WAYS_OUT = "set `strategy: linear` on this play, or import the playbook kubeready.node.preflight ahead of it"


@dataclass(frozen=True)
class Barrier:
    store: RunStore
    play: str
    hosts: Sequence[str]
    forks: int
    patience: float = _PATIENCE_SECONDS

    def wait(self, host: str, point: Literal["examined", "judged"]) -> None:
        if len(self.hosts) > self.forks:
            raise BadInput(
                f"under this play's strategy, preflight needs a fork for each of its {len(self.hosts)} hosts to hold"
                f" them back: pass --forks {len(self.hosts)}, {_WAYS_OUT}"
            )
        # Steps are counted, since a play may pass the gate twice. A host that was not examined leaves one out.
        steps = Shelf[int](self.store, f"barrier.{self.play}")
        passed = steps[host].get() or 0
        step = passed - passed % len(_POINTS) + _POINTS.index(point) + 1
        steps[host].put(step)
        deadline = time.monotonic() + self.patience
        # A host that has failed is no longer in the batch, and must count all the same.
        hosts, stop = sorted({*self.hosts, *steps.all()}), Collected(self.store).wrong_input
        while not stop.get() and (late := [other for other in hosts if (steps[other].get() or 0) < step]):
            if time.monotonic() > deadline:
                raise BadInput(f"{', '.join(late)} did not reach preflight in {self.patience:g} seconds: {_WAYS_OUT}")
            time.sleep(0.1)
        if reason := stop.get():
            raise BadInput(reason)

"""The order in which a run goes over its hosts, and the point at which it stops."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, TypedDict

from ..engine.options import Options
from .run_store import RunStore, Shelf, Slot
from .selection import Selection

Queue = Literal["workers", "control_planes"]
_GROWTH = 5
_FEW_SICK, _MANY_SICK, _SHARE_SICK = 2, 10, 4
_LARGEST_BY_DEFAULT = 25
_SHARE_DRAINED_BY_DEFAULT = 10


def batch_sizes(options: Options, host_count: int) -> list[int]:
    """A canary, then five times as many each time, up to the bound."""
    if options.batch_size is None:
        share = host_count * _SHARE_DRAINED_BY_DEFAULT // 100 if "drain" in options.allow else _LARGEST_BY_DEFAULT
        bound = min(share, _LARGEST_BY_DEFAULT)
    elif options.batch_size.endswith("%"):
        bound = host_count * int(options.batch_size[:-1]) // 100
    else:
        bound = int(options.batch_size)
    sizes = [1]
    while sizes[-1] < bound:
        sizes.append(min(sizes[-1] * _GROWTH, bound))
    return sizes


class _Place(TypedDict):
    queue: Queue
    is_broken: bool
    zone: str


class Roll:
    def __init__(self, store: RunStore) -> None:
        self.store = store
        self._batches = Slot[list[int]](store, "roll.batches")
        self._places = Shelf[_Place](store, "roll.places")
        self._control_planes = Shelf[list[str]](store, "roll.control_planes")
        self._ailments = Shelf[str | None](store, "roll.ailments")
        self._sickness = Shelf[str](store, "roll.sickness")
        self._halted_at = Slot[str](store, "roll.halted_at")
        self._has_canary_passed = Slot[bool](store, "roll.has_canary_passed")
        self.cordons = Slot[dict[str, bool]](store, "roll.cordons")
        """By kubeconfig: whether an earlier run left a node of that cluster cordoned."""

    def begin(self, batches: list[int], control_planes: dict[str, list[str]]) -> None:
        """`control_planes` has those of the whole inventory, each with its groups."""
        for shelf in (self._places, self._control_planes, self._ailments, self._sickness):
            shelf.clear()
        for slot in (self._halted_at, self._has_canary_passed, self.cordons):
            slot.clear()
        self._batches.put(batches)
        for host, groups in control_planes.items():
            self._control_planes[host].put(groups)

    @property
    def batches(self) -> list[int]:
        """A batch ends where its zone does."""
        sizes, places, cut = self._batches.get() or [1], self._places.all(), list[int]()
        for _, hosts in groupby(self.queued("workers"), key=lambda host: places[host]["zone"]):
            left = len(list(hosts))
            while left:
                cut.append(min(left, sizes[min(len(cut), len(sizes) - 1)]))
                left -= cut[-1]
        return cut or sizes

    def enqueue(self, host: str, queue: Queue, is_broken: bool, zone: str = "") -> None:
        self._places[host].put(_Place(queue=queue, is_broken=is_broken, zone=zone))

    def queued(self, queue: str) -> list[str]:
        """A control plane that is down comes first, since the others wait for its health."""
        places = self._places.all()
        selected = Selection(self.store).hosts.get() or []
        hosts = [host for host in selected if host in places and places[host]["queue"] == queue]
        return sorted(
            hosts, key=lambda host: places[host]["zone"] if queue == "workers" else not places[host]["is_broken"]
        )

    def note_sickness(self, host: str, cause: str | None) -> None:
        """`cause` is one that may lie elsewhere than on the host."""
        self._sickness[host].put(cause) if cause else self._sickness[host].clear()

    def shared_sickness(self, host: str, most: int | None) -> str | None:
        """Say why the host is not to be restarted along with so many others."""
        if (cause := self._sickness[host].get()) is None:
            return None
        alike, count = list(self._sickness.all().values()).count(cause), len(Selection(self.store).hosts.get() or [])
        if alike <= (min(max(count // _SHARE_SICK, _FEW_SICK), _MANY_SICK) if most is None else most):
            return None
        return (
            f"{alike} of {count} hosts have {cause}, so its cause is likely shared: look at the control plane, the"
            f" network and what was last rolled out. To fix them all the same: kubeready_max_sick={alike}"
        )

    def api_servers(self) -> list[str]:
        """Those that are in no group were seen to be control planes."""
        return sorted(host for host, groups in self._control_planes.all().items() if groups != ["etcd"])

    def count_as_control_plane(self, host: str) -> None:
        self._control_planes[host].put_first([])

    def groups_of(self, host: str) -> list[str] | None:
        """Return None for a host that is no control plane."""
        return self._control_planes[host].get()

    def peers_to_ask(self, host: str) -> list[str]:
        if self.halted_at or self.groups_of(host) is None:
            return []
        return sorted(peer for peer in self._control_planes.all() if peer != host)

    def forget_ailments(self) -> None:
        """A peer that cannot be asked now must not count as well for what it once said."""
        self._ailments.clear()

    def note_ailment(self, peer: str, ailment: str | None) -> None:
        self._ailments[peer].put(ailment)

    def ailments_beside(self, host: str) -> dict[str, str | None] | None:
        if self.groups_of(host) is None:
            return None
        asked = self._ailments.all()
        return {peer: asked.get(peer, "not asked") for peer in self.peers_to_ask(host)}

    @property
    def halted_at(self) -> str | None:
        return self._halted_at.get()

    def halt(self, host: str) -> None:
        self._halted_at.put_first(host)

    def pass_canary(self) -> None:
        self._has_canary_passed.put(True)

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """A first host that turns out to need nothing is no canary. So hosts go singly until one has been changed."""
        with self.store.exclusive():
            if not self._has_canary_passed.get():
                yield
                return
        yield

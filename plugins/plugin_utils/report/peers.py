"""The odd one out: how a blocked node differs from its ready peers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from .entry import Difference, Entry
from .outlook import outlook

_UNSET = "unset"


def with_differences(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """A node's peers are the ready ones of its kind or, where there are none, all that are ready."""
    peers: dict[object, _Peers] = defaultdict(_Peers)
    for entry in entries.values():
        if outlook(entry) == "ready" and "profile" in entry:
            peers[_kind(entry)].add(entry)
            peers[None].add(entry)

    def compared(entry: Entry) -> Entry:
        if outlook(entry) != "blocked" or "profile" not in entry or not peers:
            return entry
        return {**entry, "differences": list(peers.get(_kind(entry), peers[None]).differences(entry))}

    return {name: compared(entry) for name, entry in entries.items()}


def _kind(entry: Entry) -> object:
    node = entry.get("node", {})
    return tuple(str(node.get(key)) for key in ("is_control_plane", "container", "distribution"))


class _Peers:
    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        """By part of the profile, on how many it could be read."""
        self._values: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, entry: Entry) -> None:
        for part, traits in entry["profile"].items():
            self._seen[part] += 1
            for name, value in traits.items():
                self._values[part][name][value] += 1

    def differences(self, entry: Entry) -> Iterator[Difference]:
        """A value stands out where most peers agree on another, and no peer works with this one."""
        for part, traits in entry["profile"].items():
            for name in {**traits, **self._values[part]} if self._seen[part] else ():
                values = self._values[part].get(name, Counter())
                values = values + Counter({_UNSET: self._seen[part] - values.total()})
                here, (usual, count) = traits.get(name, _UNSET), values.most_common(1)[0]
                if here not in values and count > self._seen[part] / 2:
                    yield Difference(what=f"{part} {name}", here=here, peers=usual, agreeing=count, of=self._seen[part])

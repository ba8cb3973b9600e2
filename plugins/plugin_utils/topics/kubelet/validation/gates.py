"""Feature gates: which are on, and which a kubelet rejects, by its binary's word or else by their history."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ....node.kubelet import versions
from ....node.kubelet.config import Config
from ....node.node import Node
from . import gate_history
from .flaw import Flaw


def _by_gate(table: Mapping[tuple[int, int], str]) -> dict[str, tuple[int, int]]:
    return {gate: release for release, gates in table.items() for gate in gates.split()}


REMOVED = _by_gate(gate_history.REMOVED)
# By the value that may no longer be set.
FORBIDDEN = {False: _by_gate(gate_history.LOCKED_ON), True: _by_gate(gate_history.LOCKED_OFF)}


def gates_of(config: Config) -> dict[str, bool]:
    gates = config["settings"].get("featureGates")
    return {name: on for name, on in gates.items() if isinstance(on, bool)} if isinstance(gates, dict) else {}


def is_gate_on(node: Node, gate: str) -> bool:
    """A gate's own word counts, then that of its whole stage, then its default. An unknown version raises no alarm."""
    life, stated = versions.GATE_LIVES[gate], node.setting(f"featureGates.{gate}")
    if stated is None and node.version and not node.has_reached(life.stable):
        stage = "AllBeta" if node.has_reached(life.beta) else "AllAlpha"
        stated = node.setting(f"featureGates.{stage}")
    return (node.version is None or node.has_reached(life.on)) if stated is None else bool(stated)


def bad_gates(node: Node, config: Config, rejected: Mapping[str, str]) -> Iterator[Flaw]:
    """`rejected` is what the installed binary said. A vendor's build may differ from the history."""
    is_unasked = bool(node.future_version or node.distribution)
    for gate, on in gates_of(config).items():
        key, removed, locked = f"featureGates.{gate}", REMOVED.get(gate), FORBIDDEN[on].get(gate)
        fix = f"Remove the gate {gate}."
        if is_unasked and removed and node.has_reached(removed):
            verdict = "unknown"
        elif is_unasked and locked and node.has_reached(locked):
            verdict = "locked"
        else:
            verdict = rejected.get(gate, "")
        if verdict == "locked":
            yield Flaw(key, f"the feature gate {gate} is locked to {str(not on).lower()}", fix)
        elif verdict == "conflict":
            text = f"{gate}={str(on).lower()} leaves a feature gate on that depends on one that is off"
            yield Flaw(key, text, "Switch gates that depend on each other on or off together.")
        elif verdict and removed and node.has_reached(removed):
            yield Flaw(key, f"the feature gate {gate} was removed in {removed[0]}.{removed[1]}", fix)
        elif verdict:
            yield Flaw(key, f"the kubelet knows no feature gate {gate}", f"Correct the name {gate}, or remove it.")

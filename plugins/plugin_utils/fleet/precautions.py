"""What stands before and after a disruptive fix on one host: the other control planes, the drain, and Ready."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ...module_utils.node.identity import probe_identity
from ...module_utils.topics.control_plane.probe import Part
from ..engine.repair import Repair
from ..engine.session import Session
from ..model.errors import Refused, Undecidable
from ..model.impact import Disruption
from ..node.node import Node
from . import control_planes
from .cluster.kubectl import Kubectl
from .cluster.maintenance import Maintenance, can_evict
from .cluster.node_object import Machine


@dataclass
class Precautions:
    session: Session
    record: Repair
    peers: Mapping[str, str | None] | None = None
    """On a control plane: the others, each with what ails it."""
    unseen: Sequence[str] = ()
    """Hosts that may be control planes too."""
    _maintenance: Maintenance | None = None
    _could_evict: bool | None = None
    """None until the maintenance has begun."""
    _served: list[str] = field(default_factory=list)

    def resume(self) -> bool:
        maintenance = self._cluster()
        is_resumed = maintenance is not None and maintenance.resume()
        if is_resumed and self.peers is not None:
            self._served = [name for name, part in self._own_parts().items() if part["is_installed"]]
        return is_resumed

    def announce(self, disruptions: Sequence[Disruption]) -> None:
        node = Node(self.record.facts)
        try:
            if self._must_ask_peers(disruptions, node):
                self._require_healthy_peers()
            # A kubelet that an earlier round brought back can finish evictions now.
            if self._could_evict not in (True, can_evict(node)) and (maintenance := self._cluster()):
                self._could_evict = can_evict(node)
                maintenance.begin(self._could_evict)
        except Undecidable as error:
            raise Refused(str(error)) from None

    def conclude(self, is_worse: bool, has_blocker: bool) -> None:
        awaited = [] if self.session.check_mode else self._served
        if awaited and (problem := control_planes.await_parts(self.session, Node(self.record.facts).kubelet, awaited)):
            self.record.errors.append(f"verification: the control plane did not come back: {problem}")
            is_worse = True
        if self._maintenance:
            self._maintenance.end(is_worse, has_blocker)

    def abandon(self) -> None:
        if self._maintenance:
            self._maintenance.abandon()

    def _must_ask_peers(self, disruptions: Sequence[Disruption], node: Node) -> bool:
        if node.unit_holds_datastore:
            return any(map(_interrupts, disruptions))
        if self.peers is None or not any(_stops_what_works(each, node) for each in disruptions):
            return False
        # One that serves nothing has nothing to lose, and a cluster that is all down must start somewhere.
        return any(part["listens"] for part in self._own_parts().values())

    def _require_healthy_peers(self) -> None:
        if self.peers is None:
            raise Refused("its unit runs a control plane, and only the playbook remediate asks the others first")
        node = Node(self.record.facts)
        members = self.session.ask(partial(control_planes.other_members, node=node))
        if objection := control_planes.objection(self.peers, members, self.unseen if node.unit_holds_datastore else ()):
            raise Refused(objection)
        if not self.peers:
            self.record.notes.append("no other control plane is known to this run, so none was checked")
        own = self._own_parts()
        self._served = [name for name in own if control_planes.answers(own[name]) or name in self._served]

    def _own_parts(self) -> dict[str, Part]:
        return self.session.ask(partial(control_planes.parts, kubelet=Node(self.record.facts).kubelet))

    def _cluster(self) -> Maintenance | None:
        if self._maintenance is None and (kubectl := Kubectl.of(self.session.options)):
            identity = self.session.ask(lambda survey: survey.ask(probe_identity))
            machine = Machine(Node(self.record.facts).name, identity["machine_id"])
            self._maintenance = Maintenance(kubectl, self.session, self.record, machine)
        return self._maintenance


def _stops_what_works(disruption: Disruption, node: Node) -> bool:
    """Starting a kubelet that someone stopped also takes `restart`, and harms nothing."""
    starts_only = disruption.impact == "kubelet restart" and not node.kubelet_is_running
    return not starts_only and _interrupts(disruption)


def _interrupts(disruption: Disruption) -> bool:
    return not {"restart", "reboot"}.isdisjoint(disruption.needs)

"""The three stages of the role `container_host`. No task fails for a finding: the report comes first."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict
from typing import Any, TypedDict

from ....module_utils.node.identity import Identity, probe_identity
from ....module_utils.topics.control_plane.probe import Part, probe_control_plane
from ...engine.gather import gather_facts
from ...engine.judge import cannot_audit, judge
from ...engine.repair import KUBELET_WAIT_SECONDS, Repair
from ...model.errors import BadInput, Refused, Undecidable, Unreachable
from ...node.access import CannotAudit
from ...node.node import Facts, Node
from ...node.procedure import ModuleResult
from ...node.survey import Survey
from ...report.entry import Entry, audit_entry, remediation, unreachable_entry
from ...report.gate import failure
from .. import control_planes
from ..roll import Roll
from ..run_store import Shelf, Slot
from ..task import Task
from . import result
from .hypervisor import Hypervisor, Outcome
from .needs import Needs, needs_of

_RECONNECT_SECONDS = 60


class _NoGuest(Refused):
    pass


class _Guest(TypedDict):
    hypervisor: str
    needs: Needs
    serves: bool
    """Whether a part of the control plane listens in it."""
    members: int | None
    """The other hosts that its datastore talks to. None if its unit holds none."""


class ContainerHost:
    def __init__(self, task: Task) -> None:
        self.task, self.session = task, task.session
        self._guests = Shelf[_Guest](task.store, "container_host.guests")
        self._facts = Shelf[Facts](task.store, "container_host.facts")[task.host]
        self._outcomes = Shelf[dict[str, Any]](task.store, "container_host.outcomes")
        """By guest, the fields of its Outcome."""
        self._halted_at = Slot[str](task.store, "container_host.halted_at")

    def survey(self, inventory: Collection[str]) -> ModuleResult:
        """On each guest: note what it needs."""
        hypervisor = self.session.options.intent.hypervisor or ""
        if hypervisor and hypervisor not in (*inventory, "localhost"):
            raise BadInput(f"kubeready_container_host: the inventory has no host '{hypervisor}'")
        for slot in (self._guests[self.task.host], self._outcomes[self.task.host], self._halted_at):
            slot.clear()
        try:
            facts, identity, parts, members = self.session.ask(_gather)
        except CannotAudit as error:
            return self._report(audit_entry(cannot_audit(error), Node.unseen(self.task.session.intent)), str(error))
        except (Unreachable, Undecidable) as error:
            return self._report(unreachable_entry(str(error)), "the host is unreachable")
        node, options = Node(facts, self.session.options.intent), self.session.options
        verdict = judge(facts, node.intent)
        name = str(self.task.variable("kubeready_container_name") or self.task.host).strip()
        try:
            _require_guest(node, hypervisor)
            needs = needs_of(name, identity, node, verdict, options.selected, options.allow)
        except (Refused, Undecidable) as error:
            entry = audit_entry(verdict, node)
            record = Repair(facts, verdict, verdict)
            entry["remediation"] = remediation(record, self.session.run_id, self.session.check_mode, str(error))
            is_bystander = isinstance(error, _NoGuest) and hypervisor in ("", self.task.host)
            return self._report(entry, None if is_bystander else str(error))
        serves = any(part["listens"] for part in parts.values())
        if serves or members is not None or node.system["is_control_plane"]:
            Roll(self.task.store).count_as_control_plane(self.task.host)
        self._guests[self.task.host].put(_Guest(hypervisor=hypervisor, needs=needs, serves=serves, members=members))
        self._facts.put(facts)
        return {"changed": False, "hypervisor": hypervisor}

    def prepare(self, batch: Iterable[str]) -> ModuleResult:
        """On the hypervisor. The first of its guests to get here has the work done for all."""
        with self.task.store.exclusive():
            if self._outcomes[self.task.host].get():
                return {"changed": False}
            name = self._guests[self.task.host].read()["hypervisor"]
            surveyed = {guest: own for guest in batch if (own := self._guests[guest].get())}
            guests = {guest: own["needs"] for guest, own in surveyed.items() if own["hypervisor"] == name}
            outcomes = {guest: Outcome() for guest in guests}
            objections = {guest: self._objection(guest, surveyed[guest]) for guest in guests}
            hypervisor = Hypervisor(name, self.session, guests, outcomes, objections)
            try:
                if halted := self._halted_at.get():
                    raise Refused(f"not reached: the run stopped at {halted}")
                hypervisor.prepare()
            except (CannotAudit, Refused, Undecidable, Unreachable) as error:
                for outcome in outcomes.values():
                    outcome.errors.append(f"{name}: {error}")
                if hypervisor.has_begun and not self.session.check_mode:
                    self._halted_at.put(name)
            for guest, outcome in outcomes.items():
                self._outcomes[guest].put(asdict(outcome))
        diff = self.task.diff(text for outcome in outcomes.values() for text in outcome.diffs)
        changed = any(outcome.changes for outcome in outcomes.values())
        return {"changed": changed, **diff}

    def verify(self, reset_connection: Callable[[], None]) -> ModuleResult:
        """On each guest: see what the work did."""
        outcome = Outcome(**self._outcomes[self.task.host].read())
        facts, intent = self._facts.read(), self.session.options.intent
        before = judge(facts, intent)
        after = result.expected(before, self._guests[self.task.host].read()["needs"], outcome)
        lost = None
        if not self.session.check_mode and outcome.is_affected:
            # A restart leaves a shared SSH connection dead.
            reset_connection()
            try:
                facts = self._facts_again(KUBELET_WAIT_SECONDS if result.should_come_up(after) else 0)
            except (CannotAudit, Unreachable) as error:
                lost = str(error)
                outcome.errors.append(f"connection: the guest did not answer afterwards: {lost}")
        shown = result.with_pool(before if self.session.check_mode else judge(facts, intent), outcome)
        after = after if self.session.check_mode else shown
        record = Repair(
            facts, before, after, outcome.left, steps=outcome.steps, notes=outcome.notes, errors=outcome.errors
        )
        entry = unreachable_entry(lost) if lost else audit_entry(shown, Node(facts, intent))
        entry["remediation"] = remediation(record, self.session.run_id, self.session.check_mode)
        fails_on = failure(result.of_the_hypervisor(after), self.session.options.fail_on or "blocker")
        return self._report(entry, next(iter(outcome.errors), fails_on))

    def _objection(self, name: str, guest: _Guest) -> str | None:
        roll = Roll(self.task.store)
        peers = roll.ailments_beside(name) or {}
        if guest["members"] is not None:
            return control_planes.objection(peers, guest["members"], control_planes.possible_peers(roll, name))
        return control_planes.objection(peers) if guest["serves"] else None

    def _facts_again(self, kubelet_wait: float) -> Facts:
        """After a restart, the guest may not have its address yet."""
        deadline = time.monotonic() + _RECONNECT_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(Unreachable):
                return self.session.facts(kubelet_wait)
            time.sleep(2)
        return self.session.facts(kubelet_wait)

    def _report(self, entry: Entry, reason: str | None) -> ModuleResult:
        return {**self.task.report(entry, reason), "hypervisor": ""}


def _gather(survey: Survey) -> tuple[Facts, Identity, dict[str, Part], int | None]:
    identity, usual = survey.pose(probe_identity), survey.pose(probe_control_plane)
    node = Node(gather_facts(survey))
    parts = (
        control_planes.parts(survey, node.kubelet)
        if node.unit_holds_datastore
        else control_planes.parts_of(usual.answer())
    )
    members = control_planes.other_members(survey, node) if node.unit_holds_datastore else None
    return node.facts, identity.answer(), parts, members


def _require_guest(node: Node, hypervisor: str) -> None:
    if not node.container:
        raise _NoGuest("it is no container, so it has no hypervisor to prepare")
    if node.container != "lxc":
        raise Refused(
            f"only LXC guests are served, and this is {node.container}; each finding says what its host needs"
        )
    if not hypervisor:
        raise Refused("set kubeready_container_host to the inventory name of this guest's hypervisor")
    if not node.system["is_root"]:
        raise Refused("root is needed to see what this guest lacks: run with --become")

"""One host's part in `remediate` or `rollback`. It fails no task for a finding: the report comes first."""

from __future__ import annotations

import contextlib
import time
from abc import ABC, abstractmethod
from typing import Literal, TypedDict

from ...engine.judge import cannot_audit, judge
from ...engine.repair import Repair, without_failed_fixes
from ...engine.session import Session
from ...model.errors import Refused, Unreachable, reason_for
from ...node import liveness
from ...node.access import CannotAudit
from ...node.node import KUBELET, SYSTEM, Facts, Node
from ...node.procedure import ModuleResult
from ...report.entry import audit_entry, remediation, unreachable_entry
from ...report.files import report_directory
from ...report.gate import failure
from ..cluster import node_object
from ..cluster.kubectl import Kubectl
from ..control_planes import possible_peers
from ..marks import Mark, described, others
from ..precautions import Precautions
from ..roll import Queue, Roll
from ..run_store import Shelf
from ..task import Task

# Facts from triage serve the first hosts of the roll. Later ones are audited again when their turn comes.
_FRESH_SECONDS = 20

Stage = Literal["whole", "triage", "roll"]


class _Triage(TypedDict):
    facts: Facts
    time: float


class Visit(ABC):
    """At the stage `triage` a host with work is queued, and at `roll` it has its turn. `whole` is both, for a role."""

    def __init__(self, task: Task, session: Session, stage: Stage) -> None:
        self.task, self.session, self.stage = task, session, stage
        self.roll = Roll(task.store)
        self.fail_on = session.options.fail_on or "blocker"
        self._mark, self._is_queued = Mark(task), False
        self._triage = Shelf[_Triage](task.store, "visit.triage")[task.host]

    @abstractmethod
    def has_work(self, record: Repair) -> bool: ...

    @abstractmethod
    def work(self, record: Repair, precautions: Precautions) -> None: ...

    @abstractmethod
    def failure(self, record: Repair) -> str | None:
        """Say why a host fails the run, though nothing went wrong with the work."""

    def why_exempt(self, node: Node) -> str | None:
        """Say why a host is none of this run's business."""
        return None

    def goes_last(self) -> bool:
        return self.roll.groups_of(self.task.host) is not None

    def prepare_turn(self, record: Repair) -> None:  # noqa: B027
        """At triage, for a host that is queued."""

    def why_wait(self, record: Repair, node: Node) -> str | None:
        """Say why a host is left as it is, for what the other hosts show."""
        return None

    def perform(self) -> ModuleResult:
        try:
            return self._perform()
        finally:
            self._mark.lift()

    def _perform(self) -> ModuleResult:
        report_directory(self.task.variable("kubeready_report_dir"))
        Kubectl.of(self.session.options)
        with self.roll.turn() if self.stage == "roll" and not self.session.check_mode else contextlib.nullcontext():
            try:
                facts = self._facts()
            except CannotAudit as error:
                verdict = cannot_audit(error)
                return self.task.report(
                    audit_entry(verdict, Node.unseen(self.session.intent)), failure(verdict, self.fail_on)
                )
            except Unreachable as error:
                return self.task.report(unreachable_entry(str(error)), failure(None, self.fail_on))
            verdict = judge(facts, self.session.options.intent)
            return self._attend(Repair(facts, verdict, verdict))

    def _facts(self) -> Facts:
        saved = self._triage.get() if self.stage == "roll" else None
        if saved and (time.time() - saved["time"] < _FRESH_SECONDS or self.roll.halted_at):
            return saved["facts"]
        return self.session.facts()

    def _attend(self, record: Repair) -> ModuleResult:
        node = Node(record.facts, self.session.options.intent)
        if self.stage == "triage" and node.has(SYSTEM) and node.system["is_control_plane"]:
            self.roll.count_as_control_plane(self.task.host)
        unended = others(node.system.get("open_runs", []), self.task.session.run_id) if node.has(SYSTEM) else []
        record.notes += described(unended)
        obstacle = self._obstacle(node) or self.why_wait(record, node)
        withheld = obstacle or self.why_exempt(node)
        lost = None if withheld else self._work_or_enqueue(record)
        if not lost and not withheld and not self._is_queued:
            self._mark.lift(has_dead_ones=not all(each["may_live"] for each in unended))
        if self.stage == "roll" and not self.session.check_mode:
            if record.errors:
                self.roll.halt(self.task.host)
            elif record.changes:
                self.roll.pass_canary()

        # In check mode the entry shows the node as it is, and the gate judges what the plan would leave.
        shown = record.before if self.session.check_mode else without_failed_fixes(record)
        entry = unreachable_entry(lost) if lost else audit_entry(shown, Node(record.facts, self.session.options.intent))
        entry["remediation"] = remediation(record, self.session.run_id, self.session.check_mode, withheld)
        result = self.task.report(entry, next(iter(record.errors), obstacle) or self.failure(record))
        return {**result, **self.task.diff(record.diffs), "changed": bool(record.changes)}

    def _work_or_enqueue(self, record: Repair) -> str | None:
        """Return how the host was lost, if it was."""
        peers = self.roll.ailments_beside(self.task.host) if self.stage == "roll" else None
        if peers and self._mark.failure:
            peers[self.task.host] = f"other runs cannot see that it has its turn: {self._mark.failure}"
        unseen = [] if peers is None else possible_peers(self.roll, self.task.host)
        precautions = Precautions(self.session, record, peers, unseen)
        try:
            is_resumed = self._may_be_cordoned() and precautions.resume()
            if self.stage == "triage" and (self.has_work(record) or is_resumed):
                self._triage.put(_Triage(facts=record.facts, time=time.time()))
                queue: Queue = "control_planes" if self.goes_last() else "workers"
                self.roll.enqueue(self.task.host, queue, record.before.cause is not None, self._zone(record))
                self._is_queued = True
                self.prepare_turn(record)
                return None
            if self.stage == "roll" or (self.stage == "whole" and self.has_work(record)):
                self._mark.set()
            self.work(record, precautions)
            if record.harm and not self.session.check_mode:
                record.errors.append(f"verification: the node ended worse than it began, with {', '.join(record.harm)}")
            precautions.conclude(bool(record.harm), record.has_blocker)
        except (Unreachable, CannotAudit) as error:
            record.errors.append(f"connection: the host was lost during the fix; audit it again: {error}")
            precautions.abandon()
            return str(error)
        # A failed task would let the next batch go on, or end the playbook with no report.
        except Exception as error:
            record.errors.append(f"error: {reason_for(error)}")
            precautions.abandon()
        return None

    def _zone(self, record: Repair) -> str:
        known = liveness.node_object(Node(record.facts))
        return self.session.options.zone or (known and known.get("zone")) or ""

    def _may_be_cordoned(self) -> bool:
        """The cluster is asked once for all hosts, as after most runs the answer is no."""
        kubectl = Kubectl.of(self.session.options)
        if kubectl is None or "drain" not in self.session.options.allow:
            return False
        if self.stage == "whole":
            return True
        answers = self.roll.cordons.get() or {}
        if (cluster := str(kubectl.kubeconfig)) not in answers:
            answers[cluster] = False
            with contextlib.suppress(Refused):
                answers[cluster] = node_object.any_has_our_cordon(kubectl)
            self.roll.cordons.put(answers)
        return answers[cluster]

    def _obstacle(self, node: Node) -> str | None:
        if not node.has(SYSTEM) or not node.has(KUBELET):
            return "its audit did not get far enough to change anything safely"
        if not node.system["is_root"]:
            return "root is needed to change a node: run with --become"
        halted_at = self.roll.halted_at if self.stage == "roll" else None
        return f"not reached: the run stopped at {halted_at}" if halted_at else None

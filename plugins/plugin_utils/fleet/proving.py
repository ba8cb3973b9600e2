"""A repair ends in proof: a Ready that is younger than the change, and on request a new pod."""

from __future__ import annotations

import time

from ..engine.judge import judge
from ..engine.repair import Repair
from ..engine.session import Session
from ..node.liveness import TRIAL, node_object
from ..node.node import Node
from ..topics.health.node_object import gather as ask_membership
from .trial import with_trial

# The kubelet looks at its own health, and renews its lease, this often.
_HEARTBEAT_SECONDS = 10
_POLL_SECONDS = 2
_KEEPS_A_LEASE = (1, 14)


def prove(session: Session, record: Repair) -> None:
    if session.check_mode or record.errors:
        return
    node = Node(record.facts, session.intent)
    if record.changes and not record.has_blocker:
        if node_object(node) and node.has_reached(_KEEPS_A_LEASE):
            _await_fresh_ready(session, record, node)
        elif node.has_kubelet and node.flag("kubeconfig"):
            record.notes.append(
                "its Node cannot be read with the kubelet's credentials, so no fresh Ready was seen from it"
            )
    if session.options.trial and node.has_kubelet and not record.errors:
        record.facts = with_trial(session, record.facts)
        record.after = judge(record.facts, session.intent)
        # What the trial finds on a node that was not changed is no harm of ours.
        record.before = record.before if record.changes else record.after
        if Node(record.facts).has(TRIAL) and Node(record.facts).section(TRIAL)["has_run"]:
            record.proved_by.append("new_pod")
    elif record.changes and record.proved_by:
        record.notes.append("no new pod was tried; kubeready_trial=true does that")


def _await_fresh_ready(session: Session, record: Repair, node: Node) -> None:
    seconds, began = session.options.ready_timeout, time.monotonic()
    session.say(f"waiting up to {seconds:.0f} s for a fresh Ready")
    time.sleep(max(record.changed_at + _HEARTBEAT_SECONDS - began, 0))
    while True:
        asked_at, membership = time.monotonic(), session.ask(lambda survey: ask_membership(survey, node))
        known, problem = membership["node"], membership["why_unasked"] or "its kubelet gives no sign of life"
        ready = known["conditions"].get("Ready") if known else None
        age = known["lease_age"] if known else None
        if ready and age is not None and asked_at - age > record.changed_at + _HEARTBEAT_SECONDS:
            if ready["status"] == "True":
                record.proved_by.append("fresh_ready")
                return
            problem = ready["message"]
        if time.monotonic() > began + seconds:
            record.errors.append(f"verification: the node did not report Ready within {seconds:.0f} s: {problem}")
            return
        time.sleep(_POLL_SECONDS)

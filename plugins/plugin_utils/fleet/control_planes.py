"""The health of a control plane, as its own host sees it."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping
from functools import partial

from ...module_utils.node.kubelet import probe_kubelet
from ...module_utils.node.system import probe_system
from ...module_utils.topics.control_plane.probe import ControlPlane, Part, probe_control_plane, probe_other_members
from ..engine.session import Session
from ..model.errors import Undecidable, Unreachable
from ..node.access import CannotAudit
from ..node.gather import gather_kubelet
from ..node.kubelet.facts import KubeletFacts
from ..node.node import Node
from ..node.survey import Survey
from .collected import Collected
from .marks import in_the_way
from .roll import Roll

_POLL_SECONDS = 3


def parts(survey: Survey, kubelet: KubeletFacts) -> dict[str, Part]:
    server = kubelet.get("server")
    return parts_of(survey.ask(probe_control_plane, server=server) if server else survey.ask(probe_control_plane))


def parts_of(found: ControlPlane) -> dict[str, Part]:
    return {"API server": found["apiserver"], "etcd": found["etcd"]}


def answers(part: Part) -> bool:
    """That is enough to have come back. A peer must be known to be healthy."""
    return not part["problem"] or part.get("is_unknown", False)


def ailment(survey: Survey, groups: Collection[str], run_id: str) -> str | None:
    """A part counts if the inventory or the host's files say that it belongs here."""
    # Posed ahead, so that a usual host answers in one round.
    survey.pose(probe_control_plane)
    system = survey.pose(probe_system)
    kubelet = gather_kubelet(survey, survey.ask(probe_kubelet))
    state, unit = kubelet["state"], kubelet["unit"]
    if rival := in_the_way(system.answer().get("open_runs", []), run_id):
        return rival
    listed = {"API server": "kube_control_plane" in groups, "etcd": "etcd" in groups}
    for name, part in parts(survey, kubelet).items():
        if part["problem"] and (listed[name] or part["is_installed"] or part["listens"]):
            return f"{name}: {part['problem']}"
    if kubelet.get("server") and unit["active_state"] != "active":
        return f"{unit['name']} is {unit['active_state']}"
    return None if state in ("running", "absent") else f"its kubelet is {state.replace('_', ' ')}"


def examine(session: Session, roll: Roll, peer: str) -> str | None:
    """On another control plane: note for the roll what ails it."""
    try:
        found = session.ask(partial(ailment, groups=roll.groups_of(peer) or [], run_id=session.run_id))
    except Unreachable:
        found = "unreachable"
    except (CannotAudit, Undecidable) as error:
        found = f"could not be checked: {error}"
    roll.note_ailment(peer, found)
    return found


def other_members(survey: Survey, node: Node) -> int:
    layout = node.kube_platform.layout if node.unit_holds_datastore else None
    return survey.ask(probe_other_members, port=layout.peer_port) if layout else 0


def possible_peers(roll: Roll, host: str) -> list[str]:
    """Where no group names the servers, any host that could not be seen may be one."""
    return [] if roll.groups_of(host) else [each for each in Collected(roll.store).unseen() if each != host]


def objection(peers: Mapping[str, str | None], members: int = 0, unseen: Collection[str] = ()) -> str | None:
    """Say why a control plane must not go down now. `members` and `unseen` are for one whose unit holds a datastore."""
    advice = "put all servers into the group kube_control_plane"
    if ailing := [f"{name} ({problem})" for name, problem in peers.items() if problem]:
        return f"the other control planes must be healthy first: {', '.join(ailing)}"
    if members > len(peers):
        return f"its datastore talks to {members} other hosts, and this run knows {len(peers)}; {advice}"
    if unseen:
        return f"{', '.join(unseen)} could not be audited, and may be a server too; {advice}"
    # A dead member has no connection, and a datastore is built with an odd number.
    if members % 2 and members == len(peers):
        return f"its datastore shows {members + 1} members, an even number: unless one is down, restart it by hand"
    return None


def await_parts(session: Session, kubelet: KubeletFacts, names: Collection[str]) -> str | None:
    """Return what is wrong with those that have not come back in time."""
    deadline = time.monotonic() + session.options.ready_timeout
    session.say(f"waiting up to {session.options.ready_timeout:.0f} s for its {' and '.join(names)}")
    while True:
        now = session.ask(partial(parts, kubelet=kubelet))
        problems = [f"{name}: {now[name]['problem']}" for name in names if not answers(now[name])]
        if not problems or time.monotonic() >= deadline:
            return "; ".join(problems) or None
        time.sleep(_POLL_SECONDS)

"""Repairs containerd's configuration: the smallest edit, else the node's last good copy, else a donor's file."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from .....module_utils.host.scrub import scrub
from .....module_utils.node.runtime import probe_runtimes
from .....module_utils.node.service_edit import Attempt
from ....model.errors import Refused, Undecidable
from ....node.cgroup_driver import takes_driver_from_cri
from ....node.gather import gather_shared
from ....node.node import KUBELET, Node
from ....node.procedure import FixSession, ModuleResult, Procedure
from ....node.runtime.facts import is_serving
from ....node.service_edit import file_edits, unchanged
from ....node.survey import Pending, Survey
from .. import cgroup_driver as driver_check
from ..config import file_findings
from ..remedies import why_consent
from ..rules import DRIVER_MISMATCH, REPAIR_CONTAINERD
from .candidates import Candidate, Planner

Source = Callable[[], Candidate | None]


def repair_containerd(session: FixSession, restart: bool = False, cgroup_driver: str | None = None) -> ModuleResult:
    """`restart` is the consent to restart a containerd that works, is masked, or would take containers with it."""
    node, attempts, notes = session.ask(lambda survey: _plan(survey, session, cgroup_driver))
    if not attempts:
        return unchanged()
    if not restart and (reason := why_consent(node.runtime, "containerd")):
        return unchanged(f"needs consent to restart containerd: {reason}")
    is_masked = node.runtime["services"]["containerd"]["unit"]["masked"]
    result = session.change(
        "service_edit",
        {
            "name": "containerd.service",
            "attempts": attempts,
            "restart_service": not is_masked,
            "socket": node.runtime["endpoint"],
        },
    )
    if result.get("failed"):
        return {**result, "msg": " ".join([str(result.get("msg")), *notes])}
    return {**result, "notes": [*notes, *result.get("notes", [])]}


def _plan(survey: Survey, session: FixSession, driver: str | None) -> tuple[Node, list[Attempt], list[str]]:
    node = Node(gather_shared(survey), session.intent)
    runtime, containerd = node.runtime, survey.ask(probe_runtimes)["containerd"]
    if runtime["name"] != "containerd" or containerd is None:
        raise Refused("this node's kubelet does not use a containerd of its own; nothing was changed")
    if node.has(KUBELET) and node.platform_owns("runtime"):
        platform = node.kube_platform
        raise Refused(f"{platform.title} generates containerd's files; change {platform.owns['runtime']} instead")
    findings = list(file_findings(node))
    if reason := runtime["unasked"] or next((each.summary for each in findings if each.severity == "unknown"), None):
        raise Undecidable(reason)
    running = runtime["cri"]["running_driver"] if runtime["cri"] else None
    is_aligned = driver is None or {runtime["cgroup_driver"], running or driver} == {driver}
    if is_serving(runtime) and not findings and is_aligned:
        return node, [], []

    planner = Planner(survey, node, containerd, driver or _kubelets_driver(node))
    # Enabling CRI with the wrong driver would trade one fault for another, and take a second restart.
    if driver is None and not is_serving(runtime) and session.may_fix(DRIVER_MISMATCH):
        driver = _driver_to_align(survey, node)
    sources: list[Source] = [partial(planner.smallest_edit, driver, must_change=bool(findings))]
    if findings:
        sources += [planner.last_good, partial(planner.donors, session.donor)]
    return node, *_attempts(sources, planner)


def _attempts(sources: list[Source], planner: Planner) -> tuple[list[Attempt], list[str]]:
    """Also return what the operator should know of the first: why those before it were refused."""
    attempts: list[Attempt] = []
    notes: list[str] = []
    pending = None
    for source in sources:
        try:
            if candidate := source():
                notes += [] if attempts else candidate.notes
                attempts.append(_attempt(candidate, planner))
        except Refused as error:
            notes += [] if attempts else [f"{error}."]
        except Pending as error:
            # The other sources' questions go into the same round.
            pending = error
    if pending:
        raise pending
    if not attempts:
        # Not Refused, which would end the survey while answers are outstanding.
        raise Undecidable(" ".join([*notes, "Nothing was changed."]))
    return attempts, notes


def _driver_to_align(survey: Survey, node: Node) -> str | None:
    """Return containerd's new driver, if it has the wrong one and is the side to change."""
    if not driver_check.CHECK.applies(node):
        return None
    try:
        mismatches = list(driver_check.check(driver_check.gather(survey, node), node))
    except Undecidable:
        return None
    return next((remedy.args.get("cgroup_driver") for each in mismatches for remedy in each.fix.remedies), None)


def _kubelets_driver(node: Node) -> str | None:
    """Return the driver that containerd must have, if the kubelet insists on one."""
    try:
        return node.setting("cgroupDriver") if node.has_kubelet and not takes_driver_from_cri(node) else None
    except Undecidable:
        return None


def _attempt(candidate: Candidate, planner: Planner) -> Attempt:
    files = file_edits(candidate.contents, planner.disk.original)
    is_private = candidate.is_foreign or (candidate.is_whole and _has_credentials(candidate.contents))
    return Attempt(why=candidate.why, secret=candidate.is_whole, private=is_private, files=files)


def _has_credentials(contents: Mapping[str, bytes | None]) -> bool:
    texts = [content.decode(errors="replace").replace("\r", "") for content in contents.values() if content]
    return any(scrub(text) != text for text in texts)


PROCEDURE = Procedure(REPAIR_CONTAINERD, repair_containerd)

"""What the running kubelet complains of."""

from __future__ import annotations

import re
from typing import TypedDict

from ...host.host import Host
from ...host.scrub import scrub
from ...node.journal import recent_klog, recent_log

_OLDEST_SECONDS = 1800
_MOST_PODS, _MOST_AGES = 100, 40
_LONGEST_LINE = 3000
# As key and value, in JSON, and as releases before 1.21 put it.
_POD_UID = re.compile(r'podUID"?[=:]"?([\w-]+)|Error syncing pod ([0-9a-f-]{32,36})')
# A sandbox that failed and cannot be torn down keeps its name. Each retry then says only that.
_AFTERMATH = re.compile(r"is reserved for|with KillPodSandboxError")
_OF_THE_NODE = (
    "Unable to register node",
    "Error updating node status",
    "ailed to ensure lease",
    "ailed to update lease",
)


class Complaint(TypedDict):
    line: str
    """The latest that says why."""
    ages: list[float]
    """How long ago it was made: the first time, and the last times."""


class Complaints(TypedDict):
    pods: dict[str, Complaint]
    """By pod UID, why it could not be started. That a container is merely waited for is left out."""
    node: Complaint | None
    """Why the kubelet cannot tell the API server of its node."""


def probe_complaints(host: Host, invocation: str, file: str | None = None) -> Complaints:
    """`file` is the log of a kubelet that does not write to the journal."""
    by_subject: dict[str, Complaint] = {}
    for age, message in recent_klog(host, file) if file else recent_log(host, invocation):
        if age < _OLDEST_SECONDS and (subject := _subject(message)) is not None:
            earlier = by_subject.pop(subject, Complaint(line=message, ages=[]))
            ages = [*earlier["ages"][:1], *earlier["ages"][1:][-_MOST_AGES:], round(age, 1)]
            is_aftermath = "CreatePodSandboxError" in earlier["line"] and _AFTERMATH.search(message)
            by_subject[subject] = Complaint(line=earlier["line"] if is_aftermath else message, ages=ages)
    node = by_subject.pop("", None)
    pods = dict(list(by_subject.items())[-_MOST_PODS:])
    for complaint in filter(None, (node, *pods.values())):
        complaint["line"] = scrub(complaint["line"][:_LONGEST_LINE])
    return Complaints(pods=pods, node=node)


def _subject(message: str) -> str | None:
    """Return a pod's UID, or an empty text for the node itself."""
    if "Error syncing pod" in message:
        is_waiting = "BackOff" in message and not re.search(r"with (?!\w*BackOff)\w+(Error|Pull)", message)
        found = None if is_waiting else _POD_UID.search(message)
        return found[1] or found[2] if found else None
    return "" if any(phrase in message for phrase in _OF_THE_NODE) else None

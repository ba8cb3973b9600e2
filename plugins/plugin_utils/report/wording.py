"""A finding in words, the same in every format."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from ..model.account import Step
from .changes import RecentChange
from .entry import Difference, Entry, FindingEntry, Remediation

_WHERE = {
    "node": "fix",
    "host": "fix, on the hypervisor",
    "inventory": "fix, in the inventory",
    "manual": "fix, by hand",
}
_PLACES = {
    "node": "the node",
    "control_plane": "a control plane",
    "hypervisor": "the hypervisor",
    "controller": "the controller",
}
_WHEN = {"now": "now", "next_boot": "next boot", "target_version": "target version"}
_PROOFS = {"kubelet": "kubelet", "runtime": "runtime", "node_ready": "Node Ready", "new_pod": "new pod"}
_NAMES_SHOWN = 5
_LINES_SHOWN = 8


def title(finding: FindingEntry) -> str:
    moments = "" if "now" in finding["when"] else f" ({', '.join(_WHEN[when] for when in finding['when'])})"
    return f"{'waived ' * ('waived' in finding)}{finding['severity']} {finding['id']}{moments}: {finding['summary']}"


def advice(finding: FindingEntry) -> str:
    if waiver := finding.get("waived"):
        return f"waived until {waiver['expires']}: {waiver['reason']}"
    fix = finding["fix"]
    consent = f" (needs kubeready_allow={','.join(fix['needs'])})" if fix["needs"] else ""
    return f"{_WHERE[fix['where']]}{consent}: {fix['text']}"


def commands(finding: FindingEntry) -> Iterator[str]:
    """Each place is a comment, so that the lines can be pasted as they stand."""
    listed = [] if "waived" in finding else finding["fix"].get("commands", [])
    for place, own in groupby(listed, key=lambda each: each["where"]):
        yield f"# on {_PLACES[place]}"
        yield from (line for each in own for line in each["command"].split("\n"))


def context(entry: Entry) -> Iterator[str]:
    """What was seen to work, the Node's conditions where one is amiss, and what changed before the failure."""
    if any(seen is not None for _, seen, _ in proofs(entry)):
        states = {True: "yes", False: "NO", None: "not looked at"}
        yield f"  proof: {', '.join(f'{title} {states[seen]}' for title, seen, _ in proofs(entry))}"
    conditions = entry.get("node", {}).get("conditions", {})
    if any((condition["status"] == "True") != (kind == "Ready") for kind, condition in conditions.items()):
        yield "  conditions: " + ", ".join(f"{kind}={condition['status']}" for kind, condition in conditions.items())
    if changes := entry.get("recent_changes", [])[:_NAMES_SHOWN]:
        yield "  changed before:"
        yield from (f"    {recent_change(change)}" for change in changes)


def proofs(entry: Entry) -> Iterator[tuple[str, bool | None, str]]:
    """Yield each one's title, whether it was seen to work, and why it was not looked at."""
    proof: Mapping[str, Any] = entry.get("proof", {})
    return ((title, proof[name], proof["reasons"].get(name, "")) for name, title in _PROOFS.items() if name in proof)


def recent_change(change: RecentChange) -> str:
    return f"{change['at']} {change['kind']}: {change['what']}"


def comparisons(entry: Entry) -> Iterator[str]:
    if differences := entry.get("differences"):
        yield "  unlike its ready peers:"
        yield from (f"    {line}" for line in at_most(_LINES_SHOWN, list(map(difference, differences))))
    if changed := since_baseline(entry):
        yield f"  since the baseline: {changed}"


def difference(each: Difference) -> str:
    return f"{each['what']}: {each['here']} here, {each['peers']} on {each['agreeing']} of {each['of']}"


def since_baseline(entry: Entry) -> str:
    """Empty if nothing has changed."""
    since = entry.get("baseline")
    if since is None:
        return ""
    status = [f"was {since['status'] or 'not audited'}"] * (since["status"] != entry["status"])
    ids = {"new": since["new"], "gone": since["gone"]}
    return "; ".join([*status, *(f"{change} {', '.join(each)}" for change, each in ids.items() if each)])


def at_most(count: int, lines: Sequence[str]) -> list[str]:
    return list(lines) if len(lines) <= count + 1 else [*lines[:count], f"and {len(lines) - count} more, in the report"]


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)


def cost(step: Step) -> str:
    consent = f"{'consent' if step['allowed'] else 'LACKS CONSENT'}: {', '.join(step['needs'])}"
    return f"{step['impact']}; {consent}" if step["needs"] else step["impact"]


def work(done: Remediation) -> list[str]:
    """A plan goes into a change ticket, so it says what each change costs."""
    if done["check_mode"] and "plan" in done:
        return [f"{step['change']} [{cost(step)}]" for step in done["plan"]]
    return done["changes"]

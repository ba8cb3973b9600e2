"""The report as plain lines for a terminal: for each host the cause first, then evidence and fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from .entry import Entry, FindingEntry, Remediation

_STATUS_ORDER = ("blocked", "unknown", "unreachable", "ready")
_WHERE = {
    "node": "fix",
    "host": "fix, on the hypervisor",
    "inventory": "fix, in the inventory",
    "manual": "fix, by hand",
}
_WHEN = {"now": "now", "next_boot": "next boot", "target_version": "target version"}
_INSTALLER = {
    "fails": "{} will fail here",
    "breaks": "{} will pass, and the node will be broken",
    None: "Also",
    "fixes": "{} will fix this",
}
_KUBELET_STATES = {"absent": "no kubelet yet, judged on prerequisites", "unjoined": "kubelet waits for kubeadm"}
# Up to this many hosts, each is shown in full. Beyond it, hosts with the same findings are shown once.
_FEW_HOSTS = 10
_NAMES_SHOWN = 5


def blocks(entries: Mapping[str, Entry]) -> Iterator[tuple[str, list[str]]]:
    """Yield a status and its lines for each host, or group of like hosts, the worst first."""
    groups: dict[object, list[str]] = {}
    for name, entry in sorted(entries.items(), key=lambda item: _STATUS_ORDER.index(_outlook(item[1]))):
        groups.setdefault(name if len(entries) <= _FEW_HOSTS else _likeness(entry), []).append(name)
    for names in groups.values():
        entry = entries[names[0]]
        lines = [f"{names[0]}: {_headline(entry)}"]
        if others := names[1:]:
            more = f" and {len(others) - _NAMES_SHOWN} more" if len(others) > _NAMES_SHOWN else ""
            lines.append(f"  the same findings on {', '.join(others[:_NAMES_SHOWN])}{more}")
        yield _outlook(entry), [*lines, *(_for_installer(entry) if "preflight" in entry else _details(entry))]


def totals(entries: Mapping[str, Entry]) -> str:
    counts: Counter[str] = Counter(map(_outlook, entries.values()))
    parts = ", ".join(f"{counts[status]} {status}" for status in _STATUS_ORDER if counts[status])
    return f"{len(entries)} host{'' if len(entries) == 1 else 's'}: {parts}"


def next_step(entries: Mapping[str, Entry]) -> str | None:
    """After an audit, point to the playbook that applies the automatic fixes."""
    audited = [entry for entry in entries.values() if "remediation" not in entry and entry.get("preflight") != "go"]
    findings = [finding for entry in audited for finding in entry["findings"] if finding["severity"] != "info"]
    guests = [entry for entry in audited if entry.get("node", {}).get("container") == "lxc"]
    if any(finding["fix"]["where"] == "host" for entry in guests for finding in entry["findings"]):
        return (
            "The playbook kubeready.node.container_host works on the hypervisor; remediate then does each plain `fix:`."
        )
    if any(finding["fix"]["where"] == "node" for finding in findings):
        return "The playbook kubeready.node.remediate applies each plain `fix:`; --check --diff shows its plan first."
    return None


def _outlook(entry: Entry) -> str:
    """A host whose blockers the installer fixes is ready for it."""
    faults = [each["severity"] for each in entry["findings"] if each.get("installer") != "fixes"]
    if entry["status"] != "blocked" or "blocker" in faults:
        return entry["status"]
    return "unknown" if "unknown" in faults else "ready"


def _likeness(entry: Entry) -> object:
    done = entry.get("remediation")
    outcome = (*done["fixed"], "|", *done["left"], bool(done["errors"]), done["withheld"]) if done else ()
    found = tuple((finding["id"], finding["severity"], finding.get("installer")) for finding in entry["findings"])
    return entry["status"], found, outcome


def _headline(entry: Entry) -> str:
    if entry["status"] == "unreachable":
        return f"UNREACHABLE: {entry.get('error')}"
    if _outlook(entry) != "ready":
        first = next(finding for finding in entry["findings"] if finding.get("installer") != "fixes")
        return f"{_outlook(entry).upper()} by {first['id']}: {first['summary']}"
    if "node" not in entry:
        return "READY for Kubespray to install Python; nothing else could be checked"
    node = entry.get("node", {})
    kubelet = f"kubelet {node['kubelet_version']}" if node.get("kubelet_version") else None
    if node.get("distribution"):
        kubelet = f"{node['distribution']}: the host is checked, not its flags, certificates or API server"
    parts = [_KUBELET_STATES.get(node.get("kubelet_state", ""), kubelet), node.get("runtime")]
    warnings = sum(each["severity"] == "warning" and each.get("installer") != "fixes" for each in entry["findings"])
    caveat = f", with {warnings} warning{'' if warnings == 1 else 's'}" if warnings else ""
    return f"READY{caveat} ({', '.join(part for part in parts if part)})"


def _details(entry: Entry) -> Iterator[str]:
    done = entry.get("remediation")
    for index, finding in enumerate(entry["findings"]):
        if index or entry["status"] == "ready":
            yield f"  {_title(finding)}"
        if finding["severity"] != "info":
            yield from _finding_lines(finding, done["left"].get(finding["id"], []) if done else [])
    if done:
        yield from _remediation_lines(done)


def _for_installer(entry: Entry) -> Iterator[str]:
    installer = "Kubespray" if "kubespray" in entry.get("intent", ["kubespray"]) else "kubeadm"
    for outcome, heading in _INSTALLER.items():
        findings = [finding for finding in entry["findings"] if finding.get("installer") == outcome]
        if findings:
            yield f"  {heading.format(installer)}:"
        for finding in findings:
            yield f"    {_title(finding)}"
            if outcome != "fixes" and finding["severity"] != "info":
                yield from (f"  {line}" for line in _finding_lines(finding, []))


def _title(finding: FindingEntry) -> str:
    moments = "" if "now" in finding["when"] else f" ({', '.join(_WHEN[when] for when in finding['when'])})"
    return f"{finding['severity']} {finding['id']}{moments}: {finding['summary']}"


def _finding_lines(finding: FindingEntry, reasons_left: list[str]) -> Iterator[str]:
    fix = finding["fix"]
    yield from (f"    - {line}" for line in finding["evidence"])
    consent = f" (needs kubeready_allow={','.join(fix['needs'])})" if fix["needs"] else ""
    yield from f"    {_WHERE[fix['where']]}{consent}: {fix['text']}".replace("\n", "\n      ").split("\n")
    yield from (f"    not fixed: {reason}" for reason in reasons_left)


def _remediation_lines(done: Remediation) -> Iterator[str]:
    if done["withheld"]:
        yield f"  not changed: {done['withheld']}"
    if done["changes"]:
        fixed = ", ".join(done["fixed"]) or "nothing in full"
        yield f"  would fix {fixed}:" if done["check_mode"] else f"  fixed {fixed} (run {done['run_id']}):"
        yield from (f"    * {change}" for change in done["changes"])
    yield from (f"  note: {note}" for note in done["notes"])
    shown = " ".join(reason for reasons in done["left"].values() for reason in reasons)
    yield from (f"  FAILED {error}" for error in done["errors"] if error.partition(": ")[2] not in shown)

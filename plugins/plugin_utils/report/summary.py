"""A few hosts as plain lines for a terminal: for each, the cause first, then evidence and fix."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..node.access import TIMED_OUT
from .entry import Entry, FindingEntry, Remediation
from .outlook import STATUSES, is_open, outlook, with_doubts_folded
from .wording import advice, at_most, commands, comparisons, context, title, work

_INSTALLER = {
    "fails": "{} will fail here",
    "breaks": "{} will pass, and the node will be broken",
    None: "Also",
    "fixes": "{} will fix this",
}
_PROOFS = {"fresh_ready": "a fresh Ready", "new_pod": "a new pod"}
_KUBELET_STATES = {"absent": "no kubelet yet, judged on prerequisites", "unjoined": "kubelet waits for kubeadm"}
_MOST_EVIDENCE = 8
_MOST_MINOR = 3


def blocks(entries: Mapping[str, Entry]) -> Iterator[tuple[str, list[str]]]:
    """Yield a status and its lines for each host, the worst first."""
    for name, entry in sorted(entries.items(), key=lambda item: STATUSES.index(outlook(item[1]))):
        yield outlook(entry), _lines(name, {**entry, "findings": with_doubts_folded(entry["findings"])})


def next_step(entries: Mapping[str, Entry]) -> str | None:
    """After an audit, point to the commands that apply the automatic fixes."""
    audited = [entry for entry in entries.values() if "remediation" not in entry and entry.get("preflight") != "go"]
    findings = [
        finding
        for entry in audited
        for finding in entry["findings"]
        if finding["severity"] != "info" and is_open(finding)
    ]
    guests = [entry for entry in audited if entry.get("node", {}).get("container") == "lxc"]
    if any(finding["fix"]["where"] == "host" for entry in guests for finding in entry["findings"]):
        return "Run the command for the hypervisor first, and then that of each plain `fix:`."
    if any(finding["fix"]["where"] == "node" for finding in findings):
        return "Each plain `fix:` is automatic: run the command under it, with --check first to see its plan."
    return None


def _lines(name: str, entry: Entry) -> list[str]:
    headline = f"{name}: {_headline(entry)}"
    if [finding["id"] for finding in entry["findings"]] == [TIMED_OUT.id] and "remediation" not in entry:
        return [f"{headline}. Try a larger kubeready_probe_timeout", *comparisons(entry)]
    return [headline, *(_for_installer(entry) if "preflight" in entry else _details(entry))]


def _headline(entry: Entry) -> str:
    if entry["status"] == "unreachable":
        return f"UNREACHABLE: {entry.get('error')}"
    if outlook(entry) != "ready":
        first, caution = _leading(entry), ", DO NOT REBOOT," * ("reboot_check" in entry)
        return f"{outlook(entry).upper()}{caution} by {first['id']}: {first['summary']}"
    if "node" not in entry:
        return "READY for Kubespray to install Python; nothing else could be checked"
    node = entry.get("node", {})
    kubelet = f"kubelet {node['kubelet_version']}" if node.get("kubelet_version") else None
    if node.get("distribution"):
        kubelet = f"{node['distribution']} {node.get('kubelet_version') or ''}".strip()
    state = _KUBELET_STATES.get(node.get("kubelet_state", ""), kubelet)
    parts = ["a controller, with no kubelet" if node.get("is_bare_controller") else state, node.get("runtime")]
    if "reboot_check" in entry:
        parts.append(f"would come back{f' with kernel {kernel}' if (kernel := node.get('next_kernel')) else ''}")
    warnings = sum(each["severity"] == "warning" and is_open(each) for each in entry["findings"])
    caveat = f", with {warnings} warning{'' if warnings == 1 else 's'}" if warnings else ""
    return f"READY{caveat} ({', '.join(part for part in parts if part)})"


def _leading(entry: Entry) -> FindingEntry:
    return next(finding for finding in entry["findings"] if is_open(finding))


def _details(entry: Entry) -> Iterator[str]:
    done = entry.get("remediation")
    headlined = None if entry["status"] in ("ready", "unreachable") else _leading(entry)
    left = done["left"] if done else {}
    minor = [each for each in entry["findings"] if _is_minor(each, entry) and each["id"] not in left]
    shown: list[list[str]] = []
    for finding in sorted(
        (each for each in entry["findings"] if each not in minor), key=lambda each: each is not headlined
    ):
        if finding is not headlined:
            yield f"  {title(finding)}"
        if finding["severity"] != "info":
            yield from _finding_lines(finding, left.get(finding["id"], []))
            if (lines := list(commands(finding))) not in shown:
                shown.append(lines)
                yield from (f"      {line}" for line in lines)
    yield from (f"  also {title(finding)}" for finding in minor[:_MOST_MINOR])
    if minor[_MOST_MINOR:]:
        yield f"  also {', '.join(finding['id'] for finding in minor[_MOST_MINOR:])}"
    yield from context(entry)
    yield from comparisons(entry)
    if done:
        yield from _remediation_lines(done)


def _is_minor(finding: FindingEntry, entry: Entry) -> bool:
    """On a blocked node these take a line each, so that the cause stands out."""
    is_slight = finding["severity"] in ("warning", "info") or not is_open(finding)
    return is_slight and outlook(entry) == "blocked" and finding["id"] != entry["cause"]


def _for_installer(entry: Entry) -> Iterator[str]:
    installer = "Kubespray" if "kubespray" in entry.get("intent", ["kubespray"]) else "kubeadm"
    for outcome, heading in _INSTALLER.items():
        findings = [finding for finding in entry["findings"] if finding.get("installer") == outcome]
        if findings:
            yield f"  {heading.format(installer)}:"
        for finding in findings:
            yield f"    {title(finding)}"
            if outcome != "fixes" and finding["severity"] != "info" and (outcome or not _is_minor(finding, entry)):
                yield from (f"  {line}" for line in _finding_lines(finding, []))
                yield from (f"        {line}" for line in commands(finding))
    yield from comparisons(entry)


def _finding_lines(finding: FindingEntry, reasons_left: list[str]) -> Iterator[str]:
    yield from (f"    - {line}" for line in at_most(_MOST_EVIDENCE, finding["evidence"]))
    yield from f"    {advice(finding)}".replace("\n", "\n      ").split("\n")
    yield from (f"    not fixed: {reason}" for reason in reasons_left)


def _remediation_lines(done: Remediation) -> Iterator[str]:
    if done["withheld"]:
        yield f"  not changed: {done['withheld']}"
    if done["changes"]:
        fixed, undone = ", ".join(done["fixed"]) or "nothing in full", done.get("undone")
        planned, past = (f"undo run {undone}", f"undid run {undone}") if undone else (f"fix {fixed}", f"fixed {fixed}")
        yield f"  would {planned}:" if done["check_mode"] else f"  {past} (run {done['run_id']}):"
    yield from (f"    * {line}" for line in work(done))
    if proved_by := done.get("proved_by"):
        yield f"  proved by {' and '.join(_PROOFS[each] for each in proved_by)}"
    yield from (f"  note: {note}" for note in done["notes"])
    shown = " ".join(reason for reasons in done["left"].values() for reason in reasons)
    yield from (f"  FAILED {error}" for error in done["errors"] if error.partition(": ")[2] not in shown)

"""A finding in words, the same in every format."""

from __future__ import annotations

from collections.abc import Sequence

from .entry import FindingEntry

_WHERE = {
    "node": "fix",
    "host": "fix, on the hypervisor",
    "inventory": "fix, in the inventory",
    "manual": "fix, by hand",
}
_WHEN = {"now": "now", "next_boot": "next boot", "target_version": "target version"}
_NAMES_SHOWN = 5


def title(finding: FindingEntry) -> str:
    moments = "" if "now" in finding["when"] else f" ({', '.join(_WHEN[when] for when in finding['when'])})"
    return f"{'waived ' * ('waived' in finding)}{finding['severity']} {finding['id']}{moments}: {finding['summary']}"


def advice(finding: FindingEntry) -> str:
    if waiver := finding.get("waived"):
        return f"waived until {waiver['expires']}: {waiver['reason']}"
    fix = finding["fix"]
    consent = f" (needs kubeready_allow={','.join(fix['needs'])})" if fix["needs"] else ""
    return f"{_WHERE[fix['where']]}{consent}: {fix['text']}"


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)

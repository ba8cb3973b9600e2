"""report.html: one page that needs nothing else. Its script shows the data as text, never as markup."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from string import Template

from . import wording
from .causes import Cause, causes, comparisons
from .entry import Entry, FindingEntry
from .outlook import is_open, outlook
from .printable import printable

_PAGE = Path(__file__).with_name("page")
_DESCRIBED = {
    "os": "system",
    "kernel": "kernel",
    "next_kernel": "next kernel",
    "distribution": "distribution",
    "kubelet_version": "kubelet",
    "runtime": "runtime",
    "hypervisor": "hypervisor",
}


def render(entries: Mapping[str, Entry]) -> str:
    script = (_PAGE / "report.js").read_text()
    data = {
        "hosts": [_host(name, entry) for name, entry in entries.items()],
        "causes": list(map(_cause, causes(entries))),
        "comparisons": {heading: list(hosts.items()) for heading, hosts in comparisons(entries).items() if hosts},
    }
    return Template((_PAGE / "report.html").read_text()).substitute(
        style=(_PAGE / "report.css").read_text(),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _cause(cause: Cause) -> dict[str, object]:
    finding = cause.example[1]
    return {"kind": _kind(finding), "who": cause.who, "title": wording.title(finding), "hosts": list(cause.findings)}


def _host(name: str, entry: Entry) -> dict[str, object]:
    new = entry["baseline"]["new"] if "baseline" in entry else []
    findings = [
        {
            "id": finding["id"],
            "kind": _kind(finding),
            "title": "new " * (finding["id"] in new) + wording.title(finding),
            "evidence": finding["evidence"],
            "advice": wording.advice(finding),
            "commands": "\n".join(map(printable, wording.commands(finding))),
        }
        for finding in entry["findings"]
    ]
    shown: dict[str, object] = {key: entry.get(key) for key in ("cause", "passed", "error", "audited_at")}
    shown["about"] = {title: value for key, title in _DESCRIBED.items() if (value := entry.get("node", {}).get(key))}
    shown["proof"] = list(wording.proofs(entry))
    shown["context"] = {
        "Since the baseline": list(filter(None, [wording.since_baseline(entry)])),
        "Unlike its ready peers": list(map(wording.difference, entry.get("differences", []))),
        "Changed before the failure": list(map(wording.recent_change, entry.get("recent_changes", []))),
    }
    if done := entry.get("remediation"):
        shown["remediation"] = {**done, "changes": wording.work(done), "plan": None}
    return {"name": name, "status": outlook(entry), "findings": findings, **shown}


def _kind(finding: FindingEntry) -> str:
    return finding["severity"] if is_open(finding) else "settled"

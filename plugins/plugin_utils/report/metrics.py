"""metrics.prom, in Prometheus' text format, for the node exporter's textfile collector."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from .entry import Entry
from .outlook import STATUSES, is_open, outlook
from .printable import printable

Samples = Iterator[tuple[dict[str, str], float]]

_DAY = 86400


def render(entries: Mapping[str, Entry]) -> str:
    lines = []
    for name, (meaning, samples) in _GAUGES.items():
        # One series that comes twice would cost the whole scrape.
        series = {
            _labels({"host": host, **labels}): value
            for host, entry in entries.items()
            for labels, value in samples(entry)
        }
        lines += [f"# HELP {name} {meaning}", f"# TYPE {name} gauge"]
        lines += [f"{name}{{{labels}}} {value:.15g}" for labels, value in series.items()]
    return "\n".join(lines) + "\n"


def _status(entry: Entry) -> Samples:
    return (({"status": status}, status == outlook(entry)) for status in STATUSES)


def _findings(entry: Entry) -> Samples:
    for finding in entry["findings"]:
        labels = {"id": finding["id"], "severity": finding["severity"], "when": ",".join(finding["when"])}
        yield {**labels, "cause": str(finding["id"] == entry["cause"]).lower()}, is_open(finding)


def _changes(entry: Entry) -> Samples:
    if since := entry.get("baseline"):
        yield from (({"id": each, "change": "new"}, 1) for each in since["new"])
        yield from (({"id": each, "change": "gone"}, 1) for each in since["gone"])


def _reboot(entry: Entry) -> Samples:
    if "reboot_check" in entry:
        yield {}, entry["reboot_check"] == "go"


def _ends(entry: Entry) -> Samples:
    return (({"certificate": source}, _seconds(end)) for source, end in entry.get("certificates", {}).items())


def _days_left(entry: Entry) -> Samples:
    return ((labels, round((end - now) / _DAY, 2)) for _, now in _audited(entry) for labels, end in _ends(entry))


def _audited(entry: Entry) -> Samples:
    if "audited_at" in entry:
        yield {}, _seconds(entry["audited_at"])


def _seconds(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()


def _labels(labels: Mapping[str, str]) -> str:
    escaped = {name: printable(value).replace("\\", r"\\").replace('"', r"\"") for name, value in labels.items()}
    return ",".join(f'{name}="{value}"' for name, value in escaped.items())


_GAUGES: dict[str, tuple[str, Callable[[Entry], Samples]]] = {
    "kubeready_host_status": ("1 for the status that the host has.", _status),
    "kubeready_finding": ("1 for a finding, 0 if it is waived or left to the installer.", _findings),
    "kubeready_baseline_change": ("1 for a finding that is new or gone since the baseline.", _changes),
    "kubeready_reboot_safe": ("1 if reboot_check found nothing that keeps the host from coming back.", _reboot),
    "kubeready_certificate_expiry_timestamp_seconds": ("When the certificate ends.", _ends),
    "kubeready_certificate_daysleft": ("Days until the certificate ends, at the time of the audit.", _days_left),
    "kubeready_audit_timestamp_seconds": ("When the host was audited.", _audited),
}

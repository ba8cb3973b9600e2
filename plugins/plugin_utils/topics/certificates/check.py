"""The kubelet's certificates: its own as a client and as a server, and the CAs that it trusts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...model.findings import Finding, Fix, Severity
from ...node.check import Check
from ...node.credentials.client import Client
from ...node.credentials.dates import NOTICE, SET_THE_CLOCK, Dated, authority, chain
from ...node.credentials.facts import CREDENTIALS, Bundle, Credentials, gather_credentials
from ...node.credentials.locations import Serving, locate
from ...node.node import Node
from ..kubelet import rules as kubelet
from .client import check_client, set_aside
from .rules import EXPIRED

# Replacing a CA takes every node and every kubeconfig.
_CA_NOTICE = 3 * NOTICE
_REPLACE_CA = "Replace the cluster's CA on every node; `kubeadm certs renew` does not renew it."
_WHAT_FAILS = "kubectl logs and exec"


def check(credentials: Credentials, node: Node) -> Iterator[Finding]:
    for finding in _findings(credentials, node):
        if not finding.stops_start:
            yield finding
        elif not node.renews_at_start:
            # These are faults of files on disk, which a reboot meets again.
            yield replace(finding, when=("now", "next_boot"))


def _findings(credentials: Credentials, node: Node) -> Iterator[Finding]:
    places, clock = locate(node), credentials["clock"]
    client = Client(credentials, node) if places.kubeconfig else None
    cluster_ca = authority(client.access["authority"], clock) if client and client.access else None
    if client:
        yield from check_client(client, node)
    if cluster_ca:
        yield from _authority("the cluster's CA", cluster_ca, is_needed=node.kubelet_is_running)
    if places.client_ca:
        yield from _client_ca(credentials["files"][places.client_ca], cluster_ca, clock, node)
    if places.serving:
        yield from _serving(places.serving, credentials["files"][places.serving.certificate], clock, node)


def _authority(title: str, dated: Dated, is_needed: bool) -> Iterator[Finding]:
    if dated.is_early or dated.ends_within(_CA_NOTICE):
        severity: Severity = "blocker" if is_needed and (dated.is_early or dated.has_expired) else "warning"
        fix = Fix(SET_THE_CLOCK if dated.is_early else _REPLACE_CA)
        yield Finding(EXPIRED, severity, f"{title} {dated.source} {dated.state}", dated.evidence, fix, subject=title)


def _client_ca(bundle: Bundle, cluster_ca: Dated | None, clock: float, node: Node) -> Iterator[Finding]:
    dated = authority(bundle, clock)
    if dated is None:
        yield Finding(
            kubelet.CONFIG_MISSING if bundle["problem"] == "missing" else kubelet.CONFIG_INVALID,
            "blocker",
            f"its client CA cannot be loaded: {bundle['reason']}",
            [f"{node.sourced_setting('authentication.x509.clientCAFile').source} names it"],
            Fix(f"Copy {bundle['source']} from another node of this cluster. It holds no secret."),
            stops_start=True,
            subject="client CA",
        )
    elif cluster_ca is None or dated.certificate != cluster_ca.certificate:
        yield from _authority("the kubelet's client CA", dated, is_needed=False)


def _serving(serving: Serving, bundle: Bundle, clock: float, node: Node) -> Iterator[Finding]:
    fix = Fix(
        {
            "given": f"Put a valid certificate into {serving.certificate} and its key into {serving.key}.",
            "requested": "Approve this node's request in `kubectl get csr`; Kubernetes approves none by itself.",
            "self_signed": f"Delete {serving.certificate} and {serving.key}; the kubelet makes new ones as it starts.",
        }[serving.kind]
    )
    if serving.kind == "self_signed":
        fix = set_aside(fix.text, serving.certificate, serving.key)
    dated = chain(bundle, clock)
    if dated:
        yield from _serving_dates(serving, dated, fix)
    elif bundle["problem"] != "missing" or serving.kind == "given":
        if serving.kind == "requested":
            fix = set_aside(
                f"Move {serving.certificate} aside, and restart the kubelet. {fix.text}", serving.certificate
            )
        summary = f"its serving certificate cannot be loaded: {bundle['reason']}"
        yield Finding(EXPIRED, "blocker", summary, (), fix, stops_start=True, subject="serving")
    elif serving.kind == "requested" and node.kubelet_is_running:
        summary = f"the kubelet has no serving certificate yet, so {_WHAT_FAILS} fail"
        yield Finding(EXPIRED, "warning", summary, [bundle["reason"]], fix)


def _serving_dates(serving: Serving, dated: Dated, fix: Fix) -> Iterator[Finding]:
    summary = f"the kubelet's serving certificate {dated.source} {dated.state}"
    if serving.kind == "self_signed":
        # It ends after a year on every such node, and by default nothing verifies it.
        if dated.has_expired:
            yield Finding(
                EXPIRED, "info", f"{summary}, which only a client that verifies it minds", dated.evidence, fix
            )
    elif dated.is_early:
        yield Finding(EXPIRED, "warning", f"{summary}: a clock is wrong", dated.evidence, Fix(SET_THE_CLOCK))
    elif dated.renewal_is_overdue if serving.kind == "requested" else dated.ends_within(NOTICE):
        yield Finding(EXPIRED, "warning", f"{summary}; {_WHAT_FAILS} depend on it", dated.evidence, fix)


def _applies(node: Node) -> bool:
    """A distribution may have yet to write them, or be about to write them anew."""
    is_trying = node.kubelet["state"] in ("starting", "crash_looping", "failed") and not node.renews_at_start
    return node.has_kubelet and (not node.distribution or node.kubelet_is_running or is_trying)


CHECK = Check(CREDENTIALS.name, (EXPIRED,), gather_credentials, check, applies=_applies)

"""Can the kubelet prove who it is to the API server, now and after its next restart?"""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils.host.api.attempt import Attempt
from ...model.command import KUBELET_RESTART, on_node
from ...model.findings import Finding, Fix, Severity, by_hand
from ...node.credentials.client import Client, Flaw
from ...node.credentials.dates import NOTICE, SET_THE_CLOCK, Dated
from ...node.credentials.reissue import reissue
from ...node.node import Node
from ..apiserver.check import attempt_with
from ..kubelet import rules as kubelet
from .rules import EXPIRED

_RULES = {"certificate": EXPIRED, "missing": kubelet.CONFIG_MISSING, "invalid": kubelet.CONFIG_INVALID}
_LOOK_AT_REQUESTS = "Look for this node's request in `kubectl get csr`, and check that kube-controller-manager runs."


def check_client(client: Client, node: Node) -> Iterator[Finding]:
    flaw, in_use = client.flaw, client.in_use
    is_cut_off = node.kubelet_is_running and in_use is not None and in_use.has_expired
    if flaw and client.can_bootstrap:
        yield _bootstrapping(flaw, client, node, is_cut_off)
    elif flaw and not (is_cut_off and flaw.kind == "certificate"):
        yield _exit(flaw, client, node)
    elif in_use and in_use.has_expired:
        summary = f"the kubelet's client certificate {in_use.source} {in_use.state}, so the API server refuses it"
        # It does not end a kubelet, so it must not pass for the reason that one is down.
        severity: Severity = "blocker" if node.kubelet_is_running else "warning"
        yield Finding(EXPIRED, severity, summary, in_use.evidence, _anew(client, node, True), subject="client")
    if client.store and client.store["problem"] == "invalid" and (not client.own_is_stored or client.can_bootstrap):
        summary = f"its rotated client certificate cannot be loaded: {client.store['reason']}"
        fix = set_aside(
            f"Move {client.store['source']} aside and restart the kubelet, which then requests a new one.",
            client.store["source"],
        )
        yield Finding(EXPIRED, "blocker", summary, (), fix, stops_start=True, subject="store")
    if in_use and not flaw and not in_use.has_expired:
        yield from _ahead_of_time(in_use, client, node)


def _exit(flaw: Flaw, client: Client, node: Node) -> Finding:
    evidence = list(flaw.evidence)
    if client.places.bootstrap and (spare := client.file_flaw(client.places.bootstrap)):
        evidence.append(f"its log blames the bootstrap file, which it needs only because of this: {spare.summary}")
    is_lost = flaw.kind == "certificate" or (flaw.kind == "missing" and client.access is None)
    fix = _anew(client, node, is_cut_off=False) if is_lost else _replace(client, node)
    if flaw.kind != "certificate" and not fix.remedies:
        fix = Fix(f"Restore it from a backup. Failing that: {fix.text[0].lower()}{fix.text[1:]}")
    return Finding(_RULES[flaw.kind], "blocker", flaw.summary, evidence, fix, stops_start=True, subject="kubeconfig")


def _bootstrapping(flaw: Flaw, client: Client, node: Node, is_cut_off: bool) -> Finding:
    path, tried = client.places.bootstrap, attempt_with(node, "bootstrap")
    if client.has_valid_certificate:
        summary = f"at its next start the kubelet falls back on {path}, since {flaw.summary}"
        return Finding(EXPIRED, "warning", summary, flaw.evidence, _replace(client, node))
    if tried and tried["failed"] == "credentials":
        outlook = f"the API server refuses the token in {path}"
        fix = Fix(f"Put a new token from `kubeadm token create` into {path}, and restart the kubelet.")
        fix = reissue(client, node, is_cut_off) or fix
    elif tried and tried["failed"]:
        outlook = f"it cannot reach {tried['server']} to request one"
        fix = Fix("Make the API server reachable; the kubelet then requests a certificate by itself.")
    else:
        outlook, fix = f"it has yet to get one with {path}", Fix(_LOOK_AT_REQUESTS)
    # Only a rotating kubelet bootstraps in the background.
    exits = not client.places.rotated and tried is not None and tried["failed"] is not None
    severity: Severity = "blocker" if exits or node.kubelet_is_running else "warning"
    summary = f"the kubelet has no valid client certificate, and {outlook}"
    stops_start = exits and not node.kubelet_is_running
    evidence = [flaw.summary, *flaw.evidence]
    return Finding(EXPIRED, severity, summary, evidence, fix, stops_start=stops_start, subject="client")


def _ahead_of_time(in_use: Dated, client: Client, node: Node) -> Iterator[Finding]:
    summary = f"the kubelet's client certificate {in_use.source} {in_use.state}"
    if in_use.is_early:
        is_refused = node.kubelet_is_running and _fails_on_trust(attempt_with(node, client.origin))
        summary += ": a clock is wrong"
        yield Finding(EXPIRED, "blocker" if is_refused else "warning", summary, in_use.evidence, Fix(SET_THE_CLOCK))
    elif client.places.rotated and in_use.renewal_is_overdue:
        summary += ", and rotation should have renewed it by now"
        yield Finding(EXPIRED, "warning", summary, in_use.evidence, Fix(_LOOK_AT_REQUESTS))
    elif not client.places.rotated and in_use.ends_within(NOTICE):
        fix = Fix("Set rotateCertificates: true and restart the kubelet, or issue a new certificate before then.")
        yield Finding(EXPIRED, "warning", f"{summary}, and rotation is off", in_use.evidence, fix)
    own, is_left_behind = client.own, client.stored is not None and not client.own_is_stored
    if own and is_left_behind and client.places.bootstrap and own.ends_within(NOTICE):
        summary = f"the client certificate {own.source} {own.state}; the kubelet will not start after that"
        yield Finding(EXPIRED, "warning", summary, own.evidence, _replace(client, node))


def _fails_on_trust(tried: Attempt | None) -> bool:
    return tried is not None and tried["failed"] in ("credentials", "tls")


def set_aside(text: str, *paths: str) -> Fix:
    return by_hand(text, *(on_node("mv {} {}", path, f"{path}.old") for path in paths), KUBELET_RESTART)


def _anew(client: Client, node: Node, is_cut_off: bool) -> Fix:
    reissued = None if node.platform_owns("credentials") else reissue(client, node, is_cut_off)
    return reissued or _replace(client, node)


def _replace(client: Client, node: Node) -> Fix:
    if node.platform_owns("credentials"):
        return Fix(node.kube_platform.renewal)
    places = client.places
    if client.stored and not client.stored.has_expired and not client.own_is_stored and client.access:
        return Fix(
            f"In {places.kubeconfig}, set client-certificate and client-key to {places.rotated}, which rotation"
            " keeps valid, drop their -data forms, and restart the kubelet."
        )
    name = node.name
    steps = [
        f"On a control-plane node, run `kubeadm kubeconfig user --org system:nodes --client-name system:node:{name}`",
        f"and save its output here as {places.kubeconfig}.",
        "Then restart the kubelet.",
    ]
    if places.rotated:
        steps[-1] = (
            f"Move {places.rotated} aside if it is there, and restart the kubelet. Once that file is back,"
            " set client-certificate and client-key to it, so that rotation keeps the kubeconfig valid."
        )
    return Fix(" ".join(steps))

"""Can the kubelet reach its API server, and if not, which step fails?"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TypedDict

from ....module_utils.host.api.attempt import Attempt, Origin
from ....module_utils.node.kubelet import LONGEST_START_SECONDS
from ....module_utils.topics.apiserver.probe import probe_apiserver
from ...model.command import log_of_pod, on_control_plane, on_node
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, automatic, by_hand
from ...model.rule import Rule
from ...node.check import Check
from ...node.credentials.client import Client
from ...node.credentials.dates import SET_THE_CLOCK
from ...node.credentials.facts import CREDENTIALS
from ...node.credentials.locations import locate, path_setting, selection_of
from ...node.credentials.reissue import reissue
from ...node.credentials.x509 import Certificate, date, has_signed, parse_certificate
from ...node.fixers import kubelet_edit
from ...node.liveness import node_object
from ...node.node import RUNTIME, Node
from ...node.survey import Survey
from ..certificates.rules import EXPIRED
from ..identity.rules import REJECTED, WRONG_CA
from .rules import BYPASS_FOR_KUBELET, NAME_UNCERTIFIED, NAME_UNRESOLVED, PROXY_FAILS, UNREACHABLE

_SERVES_THE_API = re.compile(r"(api-?server|nginx|haproxy|envoy|kube-vip|keepalived|balancer)[^/]*$")
_TWO_HEARTBEATS = 20
# OpenSSL's verification errors.
_NOT_YET_VALID, _HAS_EXPIRED, _OTHER_NAME, _OTHER_ADDRESS = 9, 10, 62, 64


class ApiServer(TypedDict):
    attempts: list[Attempt]
    untrusted: Certificate | None
    """What the server presented to an attempt that failed on it."""
    static_pods: list[str]
    """The manifests of an API server, or of a balancer in front of one."""
    proxy_set_in: str | None


def gather(survey: Survey, node: Node) -> ApiServer:
    places = locate(node)
    reach = survey.ask(
        probe_apiserver,
        kubeconfig=selection_of(node, places.kubeconfig),
        bootstrap=selection_of(node, places.bootstrap),
        rotated=places.rotated,
        unit=node.kubelet["unit"],
        manifests=path_setting(node, "staticPodPath"),
    )
    pem = reach["attempts"][-1]["server_certificate"] if reach["attempts"] else None
    return ApiServer(
        attempts=[{**tried, "server_certificate": None} for tried in reach["attempts"]],
        untrusted=parse_certificate(pem, "the API server's answer") if pem else None,
        static_pods=list(filter(_SERVES_THE_API.search, reach["static_pods"])),
        proxy_set_in=reach["proxy_set_in"],
    )


def attempt_with(node: Node, origin: Origin) -> Attempt | None:
    """Return the attempt with that credential, or the one that failed before any credential mattered."""
    attempts = node.section(CHECK)["attempts"] if node.has(CHECK) else []
    decisive = [tried for tried in attempts if tried["failed"] not in (None, "credentials")]
    return next((tried for tried in attempts if tried["origin"] == origin), decisive[0] if decisive else None)


def check(api: ApiServer, node: Node) -> Iterator[Finding]:
    client = Client(node.section(CREDENTIALS), node)
    if not api["attempts"]:
        flaw = client.flaw
        raise Undecidable(flaw.summary if flaw else "the kubelet's kubeconfig names no server")
    tried = attempt_with(node, client.origin) or api["attempts"][0]
    if tried["failed"] is None or (tried["failed"] == "credentials" and not _is_news(tried, client)):
        return
    if tried["failed"] == "tls" and client.access and (flaw := client.file_flaw(client.places.kubeconfig or "")):
        raise Undecidable(flaw.summary)
    evidence = [f"{tried['named_in']} names the server"]
    if tried["addresses"] and tried["addresses"][0] not in tried["server"]:
        evidence.append(f"its name resolves to {', '.join(tried['addresses'])}")
    if tried["proxy_named_in"]:
        evidence.append(f"{tried['proxy_named_in']} sends the kubelet through {tried['proxy'] or 'a proxy'}")
        evidence += [f"{where} sets it"] if (where := api["proxy_set_in"]) else []
    if tried["failed"] == "server" and _has_just_reported(node):
        summary, fix = _explain(tried)
        yield Finding(UNREACHABLE, "warning", f"{summary}; yet it takes the kubelet's heartbeats", evidence, Fix(fix))
        return
    if tried["is_local"] and api["static_pods"] and tried["failed"] in ("port", "server"):
        yield _own_static_pod(tried, api["static_pods"], evidence, node)
        return
    if tried["failed"] == "tls" and (shown := api["untrusted"]):
        names = ", ".join(shown["names"]) or "no name"
        valid = f"valid from {date(shown['not_before'])} to {date(shown['not_after'])}"
        evidence.append(f"it presents a certificate from {shown['issuer']} for {names}, {valid}")
    summary, fix = _tls(tried) if tried["failed"] == "tls" else _explain(tried)
    deeper = _deeper_rule(tried, client, node)
    is_owned = deeper in (EXPIRED, WRONG_CA, REJECTED) and node.platform_owns("credentials")
    if is_owned:
        fix = node.kube_platform.renewal
    if deeper:
        cure = None if is_owned else _cure(deeper, tried, client, node)
        yield Finding(
            deeper, "blocker", summary, evidence, cure or Fix(fix), subject="API server", explains=(UNREACHABLE,)
        )
    yield Finding(UNREACHABLE, "blocker", summary, evidence, Fix(fix))


def _cure(rule: Rule, tried: Attempt, client: Client, node: Node) -> Fix | None:
    if rule is PROXY_FAILS and not (tried["proxy_named_in"] or "").startswith("proxy-url"):
        remedy = kubelet_edit(BYPASS_FOR_KUBELET, node, name=node.kubelet["unit"]["name"], servers=[tried["server"]])
        return automatic(f"Add {tried['server'].rpartition(':')[0]} to the kubelet's NO_PROXY, in a drop-in.", remedy)
    if rule is EXPIRED:
        text = "If this node's clock is right, renew the certificates of the control plane that answers there."
        return by_hand(text, on_control_plane("kubeadm certs check-expiration"))
    if rule is WRONG_CA and tried["failed"] == "credentials":
        return reissue(client, node, is_cut_off=True)
    if rule in (WRONG_CA, REJECTED) and node.system["is_control_plane"]:
        pki = "/etc/kubernetes/pki"
        text = f"Do not join a control plane again: restore {pki} and the kubelet's kubeconfig from a backup, as a set."
        return by_hand(text, on_node("kubeadm certs check-expiration"))
    return None


def _has_just_reported(node: Node) -> bool:
    """A busy server fails its own health check now and then."""
    known = node_object(node)
    return known is not None and known["lease_age"] is not None and known["lease_age"] < _TWO_HEARTBEATS


def _deeper_rule(tried: Attempt, client: Client, node: Node) -> Rule | None:
    code = tried["verify_code"]
    if tried["failed"] == "credentials":
        authority = client.access["authority"] if client.access else None
        own, trusted = client.in_use, authority["certificates"] if authority else []
        return (
            WRONG_CA if own and trusted and not any(has_signed(each, own.certificate) for each in trusted) else REJECTED
        )
    if code == _HAS_EXPIRED:
        # It ends no kubelet, so it must not pass for the reason that one is down.
        return EXPIRED if node.kubelet_is_running else None
    if code not in (None, _NOT_YET_VALID):
        return NAME_UNCERTIFIED if code in (_OTHER_NAME, _OTHER_ADDRESS) else WRONG_CA
    return {"name": NAME_UNRESOLVED, "proxy": PROXY_FAILS}.get(tried["failed"] or "")


def _is_news(refused: Attempt, client: Client) -> bool:
    """A kubelet without a valid certificate is named by certs.expired, and an exec plugin is never run."""
    has_lapsed = not client.has_valid_certificate and (client.in_use is not None or client.flaw is not None)
    return refused["credential"] is not None and not has_lapsed


def _explain(tried: Attempt) -> tuple[str, str]:
    server, reason = tried["server"], tried["reason"]
    name, _, port = server.rpartition(":")
    match tried["failed"]:
        case "name":
            return (
                f"the API server's name {name} does not resolve: {reason}",
                f"Check the name with `getent hosts {name}`. Mend DNS or /etc/hosts, or the name in the kubeconfig.",
            )
        case "route":
            return (
                f"no route gets through to the API server at {server}: {reason}",
                f"Check that its machine is up and still has this address, this node's routes, and that no firewall"
                f" drops port {port}.",
            )
        case "port":
            whose = ", which is this node" if tried["is_local"] else ""
            return (
                f"the API server's port is closed: nothing listens at {server}{whose}",
                "Start kube-apiserver, or the balancer in front of it, or correct the port in the kubeconfig.",
            )
        case "proxy":
            return (
                f"the proxy {tried['proxy'] or 'setting'} fails on the way to the API server at {server}: {reason}",
                _proxy_fix(tried, name.strip("[]")),
            )
        case "credentials":
            return (
                f"the API server at {server} refuses the kubelet's credentials, {tried['credential']}: {reason}",
                "Compare this node's clock with the server's. If they agree, the cluster was rebuilt, its CA replaced"
                " or the token revoked: join the node again.",
            )
    return (
        f"the API server at {server} is reached, and the server itself fails: {reason}",
        "On the control plane, read the logs of kube-apiserver and etcd, and check the balancer in front of them.",
    )


def _proxy_fix(tried: Attempt, host: str) -> str:
    if (tried["proxy_named_in"] or "").startswith("proxy-url"):
        return "Mend the proxy, or correct proxy-url in the kubeconfig and restart the kubelet."
    return (
        f"Add {host} to NO_PROXY for the kubelet's unit (a range there does not cover a name), or mend the proxy or"
        f" {tried['proxy_named_in']}. Then run `systemctl daemon-reload` and restart the kubelet."
    )


def _tls(tried: Attempt) -> tuple[str, str]:
    fails, code = f"TLS to the API server at {tried['server']} fails", tried["verify_code"]
    if code is None:
        return f"{fails}: {tried['reason']}", "Check that this is the API server's port, and that TLS passes untouched."
    if code == _HAS_EXPIRED:
        return (
            f"{fails}: its certificate or CA has expired",
            "If this node's clock is right, run `kubeadm certs check-expiration` and `kubeadm certs renew all` on each"
            " control-plane node, and restart the control-plane pods.",
        )
    if code == _NOT_YET_VALID:
        return f"{fails}: by this node's clock, its certificate or CA is not valid yet", SET_THE_CLOCK
    if code in (_OTHER_NAME, _OTHER_ADDRESS):
        return (
            f"{fails}: its certificate is for other names",
            "Use one of those names in the kubeconfig, or add this one to the API server's certSANs and issue its"
            " certificate again.",
        )
    return (
        f"{fails}: its certificate is not from the CA that the kubeconfig trusts",
        "If the cluster was rebuilt or its CA replaced, join the node again. Otherwise something else answers at this"
        " address, or a proxy or balancer breaks TLS open.",
    )


def _own_static_pod(tried: Attempt, manifests: list[str], evidence: list[str], node: Node) -> Finding:
    server, cri = tried["server"], node.runtime["cri"] if node.has(RUNTIME) else None
    evidence = [*evidence, f"{server}: {tried['reason']}", *(f"static pod: {path}" for path in manifests)]
    if not node.kubelet_is_running or (cri and cri["state"] != "serving"):
        down = "the container runtime" if cri and cri["state"] != "serving" else "the kubelet"
        summary = (
            f"the API server at {server} is this node's own static pod; its failure follows from {down} being down"
        )
        return Finding(
            UNREACHABLE, "warning", summary, evidence, Fix(f"Bring {down} back; the pod then starts by itself.")
        )
    fix = "Read its log under /var/log/pods, and that of etcd or the servers behind it."
    if (node.kubelet["unit"]["age"] or LONGEST_START_SECONDS) < LONGEST_START_SECONDS:
        fix = f"The kubelet has only just started, so audit again in a minute. If it stays: {fix[0].lower()}{fix[1:]}"
    state = (
        "nothing listens on its port" if tried["failed"] == "port" else f"the server itself fails: {tried['reason']}"
    )
    summary = f"the API server at {server} is this node's own static pod, and {state}"
    logs = [log_of_pod(os.path.splitext(os.path.basename(path))[0]) for path in manifests]
    return Finding(UNREACHABLE, "blocker", summary, evidence, by_hand(fix, *logs))


def _applies(node: Node) -> bool:
    """A change that systemd has not read yet is not tried. A distribution is its own way to the server."""
    if not node.has_kubelet or (node.distribution and not node.kubelet_is_running) or node.after_boot:
        return False
    return node.config is None or bool(node.flag("kubeconfig"))


CHECK: Check[ApiServer] = Check("apiserver", (UNREACHABLE,), gather, check, applies=_applies)

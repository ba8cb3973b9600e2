"""What the kubelet rejects in the flags that have no key in its configuration.

Source: ValidateKubeletFlags in cmd/kubelet/app/options, and k8s.io/component-helpers node/util/ips.go.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...module_utils.formats.address import parse_address
from ...module_utils.scrub import HIDDEN
from ..node import Node
from . import versions
from .config import Config, lookup
from .validation import Flaw, has_reached

_OWN_LABELS = {
    *(f"kubernetes.io/{name}" for name in ("hostname", "os", "arch")),
    *(f"beta.kubernetes.io/{name}" for name in ("instance-type", "os", "arch")),
    *(f"{area}.kubernetes.io/{name}" for area in ("topology", "failure-domain.beta") for name in ("zone", "region")),
}
_RESERVED = re.compile(r"(?:[^/]*\.)?(?:kubernetes|k8s)\.io/")
_OPEN_NAMESPACE = re.compile(r"(?:[^/]*\.)?(?:kubelet|node)\.kubernetes\.io/")
_NAME = r"[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?"
_LABEL = re.compile(rf"(?:[a-z0-9](?:[a-z0-9.-]{{0,251}}[a-z0-9])?/)?{_NAME}=(?:{_NAME})?")


def bad_flag_values(node: Node, config: Config) -> Iterator[Flaw]:
    if has_reached(node, versions.RESERVED_LABELS_REJECTED):
        yield from _labels(config)
    yield from _node_ip(node.flag("node-ip") or "")
    provider = node.flag("cloud-provider")
    if provider and provider != "external" and has_reached(node, _end_of(provider, config)):
        fix = "Deploy that cloud's controller manager, and pass --cloud-provider=external."
        yield Flaw("--cloud-provider", f"the kubelet has no built-in cloud provider '{provider}' any more", fix)


def _end_of(provider: str, config: Config) -> tuple[int, int]:
    is_kept = lookup(config["settings"], "featureGates.DisableCloudProviders") is False
    usual = versions.IN_TREE_CLOUDS_REMOVED if is_kept else versions.IN_TREE_CLOUDS_DISABLED
    return versions.CLOUDS_REMOVED_EARLIER.get(provider, usual)


def _labels(config: Config) -> Iterator[Flaw]:
    given = ",".join(flag["value"] for flag in config["flags"] if flag["name"] == "node-labels")
    # A label that is named for a secret has had its value hidden.
    pairs = (item.replace(HIDDEN, "x").partition("=") for item in given.split(",") if "=" in item)
    for name, value in {name.strip(): value.strip() for name, _, value in pairs}.items():
        if _RESERVED.match(name) and not _OPEN_NAMESPACE.match(name) and name not in _OWN_LABELS:
            fix = f"Take {name} out of --node-labels, and set it with `kubectl label node`."
            yield Flaw("--node-labels", f"--node-labels has {name}, which a kubelet may not give itself", fix)
        elif not _LABEL.fullmatch(f"{name}={value}"):
            fix = "Use at most 63 letters, digits, dots, dashes and underscores for a name or a value."
            yield Flaw("--node-labels", f"--node-labels has '{name}={value}', which is no valid label", fix)


def _node_ip(given: str) -> Iterator[Flaw]:
    """A word that is no address is passed over with a log line. Only the wrong number of addresses is fatal."""
    addresses = [address for word in given.split(",") if (address := parse_address(word.strip()))]
    is_dual_stack = {address.version for address in addresses if not address.is_unspecified} == {4, 6}
    if len(addresses) > 2 or (len(addresses) == 2 and not is_dual_stack):
        yield Flaw("--node-ip", f"--node-ip cannot be '{given}'", "Give one address, or one of IPv4 and one of IPv6.")

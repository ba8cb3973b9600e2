"""Warns of variables and values that look like a slip of the pen. They cannot be errors: they may be meant."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator

VARIABLES = tuple(
    f"kubeready_{name}"
    for name in (
        *("allow", "baseline", "batch_size", "bundle_dir", "container_host", "container_name", "containerd_donor"),
        *("control_plane", "delete_emptydir_data", "drain_timeout", "fail_on", "hosts", "kubeconfig", "log_file"),
        *("max_sick", "network_plugin", "only", "probe_timeout", "proxy_mode", "query", "ready_timeout", "report_dir"),
        *("reports", "run_id", "skip", "target_version", "trial", "trial_image", "waivers", "zone"),
    )
)
_NETWORK_PLUGINS = (
    *("antrea", "aws", "bridge", "calico", "canal", "cilium", "cloud", "cni", "custom_cni", "flannel", "ipvlan"),
    *("kindnet", "kube-ovn", "kube-router", "kubenet", "macvlan", "none", "ovn-k8s-cni-overlay", "ovn-kubernetes"),
    *("ptp", "weave", "weave-net"),
)
# Our prefix, and what hasty fingers make of it.
_PREFIX = re.compile(r"ku?be?[_-]?r[ea]{1,3}d+y[_-]?(?=.)", re.I)


def misspelt_variables(names: Iterable[str]) -> Iterator[str]:
    known = [_PREFIX.sub("", name) for name in VARIABLES]
    for name in names:
        if (prefix := _PREFIX.match(name)) and name not in VARIABLES:
            close = difflib.get_close_matches(name[prefix.end() :].lower(), known, n=1)
            hint = "".join(f" Did you mean kubeready_{match}?" for match in close)
            yield f"{name} is no variable of kubeready.node, and has no effect.{hint}"


def misspelt_network_plugin(name: str | None) -> Iterator[str]:
    if name and name not in _NETWORK_PLUGINS:
        for match in difflib.get_close_matches(name, _NETWORK_PLUGINS, n=1, cutoff=0.7):
            yield f"kubeready_network_plugin: '{name}' is judged as an unknown plugin. Did you mean '{match}'?"

"""docs/paged.md: the findings by the error that someone sees, from the signatures."""

from __future__ import annotations

from collections.abc import Iterable

from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import RULES
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.explain.table import SIGNATURES
from ansible_collections.kubeready.node.plugins.plugin_utils.model.programs import Program
from ansible_collections.kubeready.node.plugins.plugin_utils.model.rule import Rule
from ansible_collections.kubeready.node.plugins.plugin_utils.model.signature import Signature

from .findings import link

_PAGE = """\
<!-- Generated from tools/paged.py and each topic's signatures.py by `make docs`. -->
# You have just been paged

These change nothing. Each names the cause, and what to type. Both are also [playbooks](usage.md#the-collection).

```sh
# With the node. Name a node that works too, and you also see how the two differ.
kubeready audit -i hosts.ini node-7 node-8
# With only a log, or a paste of `kubectl describe`.
kubeready explain paste.txt
```

- Restart nothing yet. A kubelet that still runs may not survive a restart, and the audit says so.
- Where many nodes fail at once, audit a control plane first.
- `kubeready fix --plan` shows the plan of a fix, and [`rollback`](fleet.md#rollback) takes one back.
- To hand the case on, [`collect`](bundles.md) a bundle before you change anything.

Or search this page for a few words of the error. Each link says why it happens, and what to do.

## By what you see first

| You see | Look at |
|---|---|
{sights}

{messages}
"""
_SIGHTS = {
    "`NotReady`; `Kubelet stopped posting node status`": "kubelet.not_running apiserver.unreachable node.not_ready",
    "`NetworkPluginNotReady`; `cni plugin not initialized`": "cni.missing cni.agent_down",
    "`PLEG is not healthy`; `container runtime is down`": "runtime.not_running runtime.stuck",
    "`DiskPressure`; `no space left on device`; pods are `Evicted`": "storage.low memory.low inotify.limit",
    "`MemoryPressure`; `PIDPressure`; `resource temporarily unavailable`": "memory.low pids.exhausted unit.limit",
    "Pods stay in `ContainerCreating`": "cni.agent_down cni.addresses_leaked runtime.pause_missing pods.failing",
    "`ImagePullBackOff` on one node": "image.pull_fails storage.low",
    "`exec format error`": "image.wrong_architecture runtime.runc_unfit cni.missing",
    "`read-only file system`; `input/output error`": "kernel.io_errors storage.low",
    "`too many open files`": "inotify.limit files.exhausted",
    "`x509: certificate has expired or is not yet valid`": "certs.expired clock.wrong",
    "`x509: certificate signed by unknown authority`": "identity.wrong_ca",
    "`x509: certificate is valid for`, and other names": "apiserver.name_uncertified",
    "`Unauthorized`; `is forbidden`": "identity.rejected identity.forbidden identity.name_mismatch",
    "`:6443: connect: connection refused`": "control_plane.down etcd.down apiserver.unreachable",
    "`i/o timeout`; `no route to host`": "firewall.port_blocked apiserver.unreachable",
    "`no such host`; `proxyconnect`": "apiserver.name_unresolved apiserver.proxy_fails",
    "Pods run, and reach no service or name": "kube_proxy.down sysctl.network modules.missing dns.loop",
    "The kubelet exits after a reboot": "swap.active kmsg.missing sysctl.kernel_defaults cgroup.controller_missing",
    "The kubelet exits after an upgrade": "kubelet.flag_removed cgroup.v1_unsupported runtime.cri_disabled",
    "The machine does not come back from a reboot": "boot.kernel_broken boot.kernel_lacks boot.device_missing",
}


def pages() -> dict[str, str]:
    sights = (f"| {sight} | {_links(RULES[each] for each in ids.split())} |" for sight, ids in _SIGHTS.items())
    messages = filter(None, map(_section, Program))
    return {"docs/paged.md": _PAGE.format(sights="\n".join(sights), messages="\n\n".join(messages))}


def _section(program: Program) -> str:
    own = [signature for signature in SIGNATURES if signature.program is program and signature.says]
    rows = map(_row, sorted(own, key=lambda signature: signature.says[0].lower()))
    heading = f"## From {program}\n\n| The line has | It means | Look at |\n|---|---|---|"
    return "\n".join((heading, *rows)) if own else ""


def _row(signature: Signature) -> str:
    words = _quoted(signature.says) + f", with {_quoted(signature.also)}" * bool(signature.also)
    meaning = signature.summary.removesuffix(": {error}").replace("{error}", "the error that follows")
    cells = (words, meaning.replace("*", r"\*"), _links((signature.rule, *signature.or_else)))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _quoted(phrases: Iterable[str]) -> str:
    return " or ".join(f"`{phrase.replace('`', '')}`" for phrase in phrases)


def _links(rules: Iterable[Rule]) -> str:
    return ", ".join(link(rule, "findings.md") for rule in rules)

"""Can the runtime give a pod its network?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from os.path import normpath

from ....module_utils.node.cri import Condition
from ....module_utils.node.network import CniConfig, probe_cni_programs
from ...model.command import on_node
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, Installer, by_hand
from ...model.version import Version
from ...node.check import Check, UnderKubespray
from ...node.install_plan import variable
from ...node.node import Node
from ...node.survey import Survey
from .rules import MISSING

_ASK_THE_PLUGIN = (
    "If the cluster has a network plugin, read the log of its pod on this node (`kubectl get pods -A -o wide`)."
    " If it has none, install one."
)

Programs = dict[str, str | None]
"""By name, with what keeps each from running."""


def gather(survey: Survey, node: Node) -> Programs:
    return survey.ask(probe_cni_programs, directories=node.runtime["cni_bin_directories"])


def check(programs: Programs, node: Node) -> Iterator[Finding]:
    cri = node.runtime["cri"]
    ready = cri["conditions"].get("NetworkReady") if cri else None
    if not node.has_kubelet:
        if not any(config["types"] for config in node.network["cni_configs"]):
            summary = f"{node.network['cni_directory']} has no network configuration, as is normal before a cluster"
            yield Finding(MISSING, "info", summary, (), Fix("Install a network plugin once the node has joined."))
    elif ready and not ready["ok"]:
        yield _not_ready(ready, programs, node)
    elif ready:
        yield from _despite_ready(programs, node)
    else:
        yield from _by_files_alone(programs, node)


def _not_ready(ready: Condition, programs: Programs, node: Node) -> Finding:
    found = _unconfigured(node) or next(_uncallable(programs, node), None)
    if found is None:
        summary = f"the runtime has not loaded the network configuration in {node.network['cni_directory']}"
        fix = Fix("Read the runtime's log for the reason. If the folder was made after it started, restart it.")
        found = Finding(MISSING, "blocker", summary, (), fix)
    return replace(found, evidence=[*found.evidence, _said(ready)])


def _despite_ready(programs: Programs, node: Node) -> Iterator[Finding]:
    """containerd calls its network ready on a file alone. The other runtimes look for the programs too."""
    if _is_known_containerd(node):
        if gone := _unconfigured(node):
            summary = f"after containerd's next restart: {gone.summary}"
            yield replace(gone, severity="warning", summary=summary, when=("next_boot",))
        yield from _uncallable(programs, node)
    if (config := _chosen(node)) and config["absent_file"]:
        summary = f"pods get no network: flannel has not written {config['absent_file']}"
        fix = Fix("Read the log of this node's flannel pod, which writes that file each time it starts.")
        # It is gone after each boot, until the kubelet has started that pod.
        yield Finding(MISSING, "blocker" if node.kubelet_is_running else "warning", summary, [config["path"]], fix)


def _by_files_alone(programs: Programs, node: Node) -> Iterator[Finding]:
    uses_dockershim = node.runtime["is_dockershim"]
    if node.runtime["unasked"] and not uses_dockershim:
        raise Undecidable(node.runtime["unasked"])
    for found in filter(None, (_unconfigured(node), *_uncallable(programs, node))):
        # A runtime that is down may turn out to look elsewhere, once its configuration is mended.
        later = replace(found, severity="warning", summary=f"once the runtime is back: {found.summary}")
        yield found if uses_dockershim else later


def _is_known_containerd(node: Node) -> bool:
    """The folders of one that a distribution brings are a guess, until it names the same."""
    runtime, cri = node.runtime, node.runtime["cri"]
    if runtime["name"] or not cri:
        return runtime["name"] == "containerd"
    read = (runtime["cni_directory"], *runtime["cni_bin_directories"])
    return list(map(normpath, cri.get("cni_folders", []))) == list(map(normpath, read))


def _chosen(node: Node) -> CniConfig | None:
    """containerd takes the first file, good or bad. The others take the first good one."""
    configs = node.network["cni_configs"]
    good = [config for config in configs if not config["error"]]
    return next(iter(configs if _is_known_containerd(node) else good or configs), None)


def _unconfigured(node: Node) -> Finding | None:
    config = _chosen(node)
    if config is None:
        summary = f"{node.network['cni_directory']} holds no network configuration, so the node is NotReady"
        return Finding(
            MISSING, "blocker", summary, ["no *.conflist, *.conf or *.json file is there"], Fix(_ASK_THE_PLUGIN)
        )
    if config["error"]:
        summary = f"the network configuration {config['path']} is invalid, so the node is NotReady"
        fix = by_hand(
            f"Move it out of {node.network['cni_directory']}, and re-create the network plugin's pod on this node.",
            on_node("mv {} /var/tmp/", config["path"]),
        )
        return Finding(MISSING, "blocker", summary, [f"{config['path']}: {config['error']}"], fix)
    return None


def _uncallable(programs: Programs, node: Node) -> Iterator[Finding]:
    config = _chosen(node)
    if config is None or config["error"]:
        return
    where = " or ".join(node.runtime["cni_bin_directories"])
    fix = Fix(
        f"Put the programs into {where}: re-create the network plugin's pod on this node for its own, and install the"
        " CNI plugins package for the standard ones. If they are in another folder, point the runtime at that."
    )
    needed = dict.fromkeys(config["types"], f"{config['path']} calls it")
    cri = node.runtime["cri"]
    if _is_known_containerd(node):
        needed.setdefault("loopback", "containerd calls it for each pod")
    states = {name: programs.get(name, "is not there") for name in needed}
    lacking = [name for name, state in states.items() if state]
    evidence = [f"{name} {states[name]}, and {needed[name]}" for name in lacking]
    version = Version.parse(cri["version"]) if cri else None
    if lacking == ["loopback"] and "loopback" not in config["types"] and version and version.major >= 2:
        summary = f"pods get no network unless containerd has use_internal_loopback: {where} lacks loopback"
        yield Finding(MISSING, "warning", summary, evidence, fix)
    elif lacking:
        summary = f"pods get no network: {where} lacks a working {', '.join(lacking)}"
        yield Finding(MISSING, "blocker", summary, evidence, fix)


def _said(ready: Condition) -> str:
    return f"the runtime reports NetworkReady=false: {ready['message']}"


def _applies(node: Node) -> bool:
    if node.distribution and not node.kubelet_is_running:
        return False
    # Without that flag, dockershim leaves pod networking to Docker.
    return not node.has_kubelet or not node.runtime["is_dockershim"] or node.flag("network-plugin") == "cni"


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    return None if variable(node, "kube_network_plugin") in ("none", "cni") else "fixes"


CHECK = Check("cni", (MISSING,), gather, check, applies=_applies)
KUBESPRAY = UnderKubespray((MISSING,), _under_kubespray)

"""Does the kubelet take its command line, and will the release that it is to be upgraded to?"""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from ....module_utils.change.guards import belongs_to_package
from ....module_utils.node.kubelet_launch import LaunchFlag
from ...model.findings import Finding, Fix, Installer, automatic
from ...model.version import Version
from ...node.check import Check, UnderKubespray, no_facts
from ...node.fixers import kubelet_edit
from ...node.install_plan import variable
from ...node.installers import installer_of
from ...node.kubelet import versions
from ...node.kubelet.config import Config, file_of, flag_of
from ...node.kubelet.flags import FLAG_SETTINGS
from ...node.node import Node
from .config import fatal
from .rules import CONFIG_INVALID, DROP_FLAGS, FLAG_REMOVED
from .validation.removed_flags import REMOVED_FLAGS

_COMMON_FLAGS = (
    *FLAG_SETTINGS,
    *("bootstrap-kubeconfig", "cert-dir", "cloud-provider", "config", "config-dir", "hostname-override", "kubeconfig"),
    *("node-ip", "node-labels", "provider-id", "register-with-taints", "root-dir", "runtime-cgroups"),
)


def check(_: None, node: Node) -> Iterator[Finding]:
    config = node.config
    if not config:
        return
    # A distribution's kubelet cannot be asked, so the table decides, as it does for a later release.
    for name in _rejected(config, node.version if node.distribution else node.future_version):
        flag, removed = flag_of(config, name), REMOVED_FLAGS.get(name)
        where = flag["origin"] if flag else config["binary"]
        if removed and node.version and node.version >= removed.release:
            summary = f"--{name} was removed in {removed.release[0]}.{removed.release[1]}"
        else:
            summary = f"the kubelet knows no flag --{name}"
        yield fatal(FLAG_REMOVED, f"{summary} ({where})", [where], _fix(name, config, node), node, name)
    if config["flag_error"] and not _unknown_flag(config):
        yield _unparsable(config["flag_error"], config, node)
    if node.has_kubelet and not node.distribution:
        yield from _dockershim(config, node)


def _unknown_flag(config: Config) -> str | None:
    found = re.match(r"unknown flag: --(\S+)", config["flag_error"] or "")
    return found[1].replace("_", "-") if found else None


def _rejected(config: Config, future: Version | None) -> list[str]:
    """The binary stops at its first complaint. What it took before that, it does know, whatever the table says."""
    names = list(dict.fromkeys(flag["name"] for flag in config["flags"]))
    first = _unknown_flag(config)
    version = future or Version.parse(config["version"])
    unheard = names if future else names[names.index(first) :] if first in names else []
    gone = [name for name in unheard if name in REMOVED_FLAGS and version and version >= REMOVED_FLAGS[name].release]
    return list(dict.fromkeys([first, *gone] if first else gone))


def _fix(name: str, config: Config, node: Node) -> Fix:
    at_boot = node.kubelet["config_at_boot"]
    if at_boot and not flag_of(at_boot, name):
        return Fix(f"--{name} is already gone from the unit's files: run `systemctl daemon-reload`.")
    if name not in REMOVED_FLAGS:
        close = difflib.get_close_matches(name, [known for known in _COMMON_FLAGS if known != name], 1, 0.8)
        return Fix(f"Did you mean --{close[0]}?" if close else f"Correct --{name}, or remove it.")
    if reason := _why_kept(name, config):
        return Fix(reason)
    # One remedy for every release on the way, so that the kubelet restarts once.
    furthest = max(filter(None, (node.intent.target, node.version)))
    due = _rejected(config, furthest if node.intent.target else None)
    absent = [other for other in due if other in REMOVED_FLAGS and not _why_kept(other, config)]
    text = f"Drop --{name}, which has no effect."
    if installer_of(node) == "kubespray" and not node.intent.in_kubespray_groups:
        text += " If kubelet_custom_flags has it, take it out there too."
    is_custom = f"--{name}" in str(node.intent.variables.get("kubelet_custom_flags"))
    in_kubespray = f"take --{name} out of kubelet_custom_flags" if is_custom else ""
    return automatic(text, kubelet_edit(DROP_FLAGS, node, absent=absent), in_kubespray=in_kubespray)


def _why_kept(name: str, config: Config) -> str | None:
    uses: list[LaunchFlag] = [flag for flag in config["flags"] if flag["name"] == name]
    for path in map(file_of, uses):
        if belongs_to_package(path):
            return f"{path} belongs to a package: upgrade that, or override the line with `systemctl edit kubelet`."
        if path.startswith("/proc/"):
            return f"Drop --{name} from the script that starts the kubelet."
    return REMOVED_FLAGS[name].why_kept(name, uses[-1]["value"], Version.parse(config["version"])) if uses else None


def _unparsable(error: str, config: Config, node: Node) -> Finding:
    named = re.search(r'--([\w-]+)" flag|needs an argument: --([\w-]+)', error)
    flag = flag_of(config, (named[1] or named[2]).replace("_", "-")) if named else None
    fix = "Correct that flag."
    if word := re.match(r'unknown command:? "?([^\s"]*)', error):
        flag = next((flag for flag in config["flags"] if flag["value"] == word[1]), None)
        fix = "Remove the stray word. Write --flag=false with `=`; an environment file takes no comment after a value."
    where = [flag["origin"]] if flag else sorted(set(map(file_of, config["flags"])))
    return fatal(CONFIG_INVALID, f"its command line is wrong: {error}", where, Fix(fix), node, "command line")


def _dockershim(config: Config, node: Node) -> Iterator[Finding]:
    """Three releases kept --container-runtime, for `remote` alone. Before them, its default was Docker."""
    installed, flag = Version.parse(config["version"]), flag_of(config, "container-runtime")
    if not installed or not node.version or node.version < versions.DOCKERSHIM_REMOVED:
        return
    has_other_socket = "dockershim" not in (node.flag("container-runtime-endpoint") or "dockershim")
    uses_docker = (
        flag["value"] != "remote" if flag else installed < versions.DOCKERSHIM_REMOVED and not has_other_socket
    )
    if uses_docker and (not flag or node.version < REMOVED_FLAGS["container-runtime"].release):
        fix = Fix("Move to containerd, CRI-O or cri-dockerd, and name its socket in --container-runtime-endpoint.")
        evidence = [flag["origin"] if flag else "no --container-runtime is given, and its default is docker"]
        yield fatal(
            FLAG_REMOVED,
            "the kubelet uses dockershim, which was removed in 1.24",
            evidence,
            fix,
            node,
            "container-runtime",
        )


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    """It writes its own environment file anew."""
    flag = flag_of(node.config, finding.subject) if node.config else None
    is_own = flag is not None and file_of(flag) == "/etc/kubernetes/kubelet.env"
    return "fixes" if is_own and f"--{finding.subject}" not in str(variable(node, "kubelet_custom_flags")) else None


CHECK = Check("kubelet_flags", (FLAG_REMOVED,), no_facts, check, applies=lambda node: bool(node.config))
KUBESPRAY = UnderKubespray((FLAG_REMOVED,), _under_kubespray)

"""The values by which a blocked node is held against its peers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...model.errors import Undecidable
from ...node.node import Node
from ...node.profile import Traits
from ..cgroups import check as cgroups
from ..kernel_modules import check as kernel_modules
from ..sysctl import kernel, network

# Each node has its own.
_OWN_SETTINGS = ("address", "providerID", "podCIDR", "--node-ip", "--hostname-override", "--node-labels")


def _system(node: Node) -> dict[str, object]:
    return {"os": node.system["os"], "kernel": node.system["kernel"], "architecture": node.system["architecture"]}


def _kubelet(node: Node) -> dict[str, object]:
    config = node.config
    if config is None or config["problems"]:
        return {}
    as_settings = " ".join(config["origins"].values())
    flags = {f"--{flag['name']}": flag["value"] for flag in config["flags"] if f"(--{flag['name']})" not in as_settings}
    values = (*_flat(config["settings"]), *flags.items())
    # kubeadm writes 0s for a duration that is left at its default.
    return {name: value for name, value in values if name not in _OWN_SETTINGS and value != "0s"}


def _versions(node: Node) -> dict[str, object]:
    return {"of the kubelet": node.installed and str(node.installed)}


def _runtime(node: Node) -> dict[str, object]:
    config, cri = node.runtime["config"], node.runtime["cri"]
    version = (config and config["version"]) or (cri and cri["version"])
    if not version:
        raise Undecidable("the runtime's version is not known")
    return {"name": node.runtime["name"], "version": version}


def _runtime_settings(node: Node) -> dict[str, object]:
    config = node.runtime["config"]
    settings: Mapping[str, object] = config["settings"] if config and config["is_whole"] else {}
    return {name: value for name, value in settings.items() if name != "cgroup_driver_source"}


def _cgroups(node: Node) -> dict[str, object]:
    now = node.section(cgroups.CHECK)["now"]
    return {"mode": now["mode"], "controllers": " ".join(now["controllers"]), "arguments": " ".join(now["arguments"])}


def _sysctls(node: Node) -> dict[str, object]:
    return {key: each["value"] for key, each in {**node.section(network.CHECK), **node.section(kernel.CHECK)}.items()}


def _modules(node: Node) -> dict[str, object]:
    states = {"loaded": "in the kernel", "builtin": "in the kernel", "available": "not loaded", "absent": "absent"}
    return {name: states[each["state"]] for name, each in node.section(kernel_modules.CHECK)["modules"].items()}


def _flat(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in settings.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(prefix + key, value)]


SYSTEM = Traits("system", _system)
VERSIONS = Traits("version", _versions)
RUNTIME = Traits("runtime", _runtime)
RUNTIME_SETTINGS = Traits("runtime setting", _runtime_settings)
CGROUPS = Traits("cgroup", _cgroups)
SYSCTLS = Traits("sysctl", _sysctls)
MODULES = Traits("module", _modules)
KUBELET = Traits("kubelet", _kubelet)

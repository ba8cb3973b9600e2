"""Which network plugin and kube-proxy mode the node runs, and which plugin programs it has."""

from __future__ import annotations

import json
import os
import re
import stat
from typing import Any, TypedDict

from ..host.host import Host

_CNI_SUFFIXES = (".conf", ".conflist", ".json")
_OVN_FORWARDING = "/proc/sys/net/ipv4/conf/ovn-k8s-mp0/forwarding"
# By plugin, the type of IPAM that it serves itself.
_BUILT_IN_IPAM = {"azure-vnet": "azure-cns"}
FLANNEL_SUBNET = "/run/flannel/subnet.env"


class CniConfig(TypedDict):
    path: str
    name: str
    types: list[str]
    """The plugin programs that it calls, the main one first."""
    absent_file: str | None
    """A file that the plugin's daemon has yet to write, and that the plugin fails without."""
    error: str | None


class _Optional(TypedDict, total=False):
    ovn_forwards: bool | None
    """Whether OVN's management port forwards IPv4. None where there is no such port."""


class Network(_Optional):
    proxy_mode: str | None
    proxy_mode_source: str
    cni_directory: str
    cni_configs: list[CniConfig]
    """In the order in which the runtime considers them."""


def probe_network(host: Host, kubelet_root: str, cni_directory: str) -> Network:
    mode, source = _proxy_mode(host, kubelet_root)
    forwarding = host.read(_OVN_FORWARDING)
    return Network(
        ovn_forwards=None if forwarding is None else forwarding.strip() == "1",
        proxy_mode=mode,
        proxy_mode_source=source,
        cni_directory=cni_directory,
        cni_configs=cni_configs(host, cni_directory),
    )


def cni_configs(host: Host, directory: str) -> list[CniConfig]:
    paths = [f"{directory}/{name}" for name in host.listdir(directory) if name.endswith(_CNI_SUFFIXES)]
    return [_cni_config(host, path) for path in paths if not os.path.isdir(host.path(path))]


def plugins_of(path: str, document: Any) -> list[dict[str, Any]]:
    """The file's name decides which form it must have."""
    plugins: list[dict[str, Any]] = document["plugins"] if path.endswith(".conflist") else [document]
    return plugins


def probe_cni_programs(host: Host, directories: list[str]) -> dict[str, str | None]:
    """Return each program's name, with what keeps it from running. The first folder that has a name wins."""
    programs: dict[str, str | None] = {}
    for directory in directories:
        for name in host.listdir(directory):
            status = host.stat(f"{directory}/{name}")
            if status and stat.S_ISREG(status.st_mode):
                programs.setdefault(name, _defect(status))
    return programs


def kube_proxy_config(host: Host, kubelet_root: str) -> str:
    """kube-proxy's ConfigMap stays on disk through a reboot, after which it may not run at all."""
    paths = host.glob(f"{kubelet_root}/pods/*/volumes/kubernetes.io~configmap/kube-proxy/config.conf")
    return next(filter(None, map(host.read, paths)), "")


def _proxy_mode(host: Host, kubelet_root: str) -> tuple[str | None, str]:
    if mode := re.search(r"""^mode:[ \t]*["']?(\w*)""", kube_proxy_config(host, kubelet_root), re.M):
        return mode.group(1) or "iptables", "kube-proxy's configuration on the node"
    if host.exists("/sys/class/net/kube-ipvs0"):
        return "ipvs", "the interface kube-ipvs0"
    return None, ""


def _cni_config(host: Host, path: str) -> CniConfig:
    config = CniConfig(path=path, name="", types=[], absent_file=None, error=None)
    try:
        document = json.loads(host.read(path) or "")
        plugins = plugins_of(path, document)
        types = [program for plugin in plugins for program in _programs(plugin)]
    except ValueError as error:
        config["error"] = f"not JSON: {error}"
    except (AttributeError, KeyError, TypeError):
        config["error"] = "it needs a list of plugins, each with a type" if path.endswith("list") else "it has no type"
    else:
        config["name"], config["types"] = str(document.get("name") or ""), list(dict.fromkeys(types))
        config["absent_file"] = _absent_subnet_file(host, plugins)
        if path.endswith(".conflist") and not (types and "name" in document):
            config["error"] = "it has no name" if types else "its list of plugins is empty"
    return config


def _programs(plugin: dict[str, Any]) -> list[str]:
    if not plugin["type"] or not isinstance(plugin["type"], str):
        raise TypeError
    programs = [plugin["type"], (plugin.get("ipam") or {}).get("type")]
    if plugin["type"] == "flannel":
        programs = ["flannel", (plugin.get("delegate") or {}).get("type", "bridge"), programs[1] or "host-local"]
    return [str(program) for program in programs if program and program != _BUILT_IN_IPAM.get(plugin["type"])]


def _absent_subnet_file(host: Host, plugins: list[dict[str, Any]]) -> str | None:
    paths = [str(plugin.get("subnetFile") or FLANNEL_SUBNET) for plugin in plugins if plugin["type"] == "flannel"]
    return next((path for path in paths if not host.exists(path)), None)


def _defect(status: os.stat_result) -> str | None:
    if not status.st_size:
        return "is an empty file"
    return None if status.st_mode & 0o111 else "is not executable"

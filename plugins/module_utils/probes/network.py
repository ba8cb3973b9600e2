"""Which network plugin and kube-proxy mode the node runs."""

from __future__ import annotations

import json
import re
from typing import TypedDict

from ..host import Host

_CNI_SUFFIXES = (".conf", ".conflist", ".json")


class CniConfig(TypedDict):
    path: str
    name: str
    types: list[str]
    """The plugin programs that it calls, the main one first."""
    error: str | None


class Network(TypedDict):
    proxy_mode: str | None
    proxy_mode_source: str
    cni_directory: str
    cni_configs: list[CniConfig]
    """In the order in which the runtime considers them."""


def probe_network(host: Host, kubelet_root: str, cni_directory: str) -> Network:
    mode, source = _proxy_mode(host, kubelet_root)
    names = [name for name in host.listdir(cni_directory) if name.endswith(_CNI_SUFFIXES)]
    return Network(
        proxy_mode=mode,
        proxy_mode_source=source,
        cni_directory=cni_directory,
        cni_configs=[_cni_config(host, f"{cni_directory}/{name}") for name in names],
    )


def _proxy_mode(host: Host, kubelet_root: str) -> tuple[str | None, str]:
    """kube-proxy's ConfigMap stays on disk through a reboot, after which it may not run at all."""
    for path in host.glob(f"{kubelet_root}/pods/*/volumes/kubernetes.io~configmap/kube-proxy/config.conf"):
        if mode := re.search(r"""^mode:[ \t]*["']?(\w*)""", host.read(path) or "", re.M):
            return mode.group(1) or "iptables", "kube-proxy's configuration on the node"
    if host.exists("/sys/class/net/kube-ipvs0"):
        return "ipvs", "the interface kube-ipvs0"
    return None, ""


def _cni_config(host: Host, path: str) -> CniConfig:
    try:
        document = json.loads(host.read(path) or "")
        plugins = document.get("plugins", [document])
        types = [plugin["type"] for plugin in plugins]
        types += [plugin["ipam"]["type"] for plugin in plugins if "type" in plugin.get("ipam", {})]
    except ValueError as error:
        return CniConfig(path=path, name="", types=[], error=f"not JSON: {error}")
    except (AttributeError, KeyError, TypeError):
        return CniConfig(path=path, name="", types=[], error="a plugin has no type")
    return CniConfig(path=path, name=str(document.get("name", "")), types=list(map(str, types)), error=None)

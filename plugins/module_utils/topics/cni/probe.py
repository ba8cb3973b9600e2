"""What the plugins of a network configuration would find, if a pod came now."""

from __future__ import annotations

import base64
import contextlib
import fcntl
import ipaddress
import json
import re
import socket
import struct
import time
from typing import Any, TypedDict

from ...formats import environment_file
from ...formats.proxy_environment import proxy_variable
from ...host import grpc, processes
from ...host.errors import NodeError
from ...host.host import Host
from ...host.programs import find_on, try_program
from ...node.network import FLANNEL_SUBNET, cni_configs, plugins_of
from ...node.pods import sandboxes

_GET_ADDRESS, _GET_NETMASK = 0x8915, 0x891B
# A sandbox is listed only once its network is set up.
_SETTING_UP_SECONDS = 120


class Plugin(TypedDict):
    path: str
    defect: str | None
    versions: list[str] | None
    """Of the CNI specification, if it tells."""


class Range(TypedDict):
    subnet: str
    size: int
    leased: int
    leaked: int | None
    """Leases of no sandbox. None if the runtime does not list them."""


class Bridge(TypedDict):
    name: str
    wanted: str
    address: str | None


class _Optional(TypedDict, total=False):
    proxied: list[str]
    """The API servers that the plugins call, and that the proxy which they inherit from the runtime catches."""


class PodNetwork(_Optional):
    path: str
    version: str
    plugins: dict[str, Plugin]
    lease_folder: str
    ranges: list[Range]
    """Each set of host-local's ranges, under its first."""
    bridge: Bridge | None
    """If it is the pods' gateway, and the plugin would not force its address."""
    ipv6_off: str | None
    """The setting that forbids the bridge its IPv6 address."""
    absent_agent: str | None
    """What shows that the plugin's agent is not there."""
    token_ends: dict[str, float]
    """By file, the seconds for which the plugin's token still holds."""
    needs_pod_range: bool


def probe_pod_network(host: Host, directory: str, programs: list[str], socket: str | None) -> PodNetwork | None:
    """Look at the first configuration, which every runtime takes if it is valid."""
    config = next(iter(cni_configs(host, directory)), None)
    if config is None or config["error"]:
        return None
    document = json.loads(host.read(config["path"]) or "")
    plugins = plugins_of(config["path"], document)
    main = _as_bridge(host, plugins[0])
    ipam = main.get("ipam") or {}
    sets = _range_sets(ipam) if ipam.get("type") == "host-local" else []
    folder = f"{ipam.get('dataDir') or '/var/lib/cni/networks'}/{config['name']}"
    paths = {name: find_on(host, name, programs) for name in config["types"]}
    is_gateway = main["type"] == "bridge" and (main.get("isGateway") or main.get("isDefaultGateway"))
    bridge = str(main.get("bridge") or "cni0")
    inherited = _runtime_environment(host, socket) if socket else {}
    return PodNetwork(
        path=config["path"],
        version=str(document.get("cniVersion") or "0.1.0"),
        plugins={name: _plugin(host, path) for name, path in paths.items() if path},
        lease_folder=folder,
        ranges=[_use(host, ranges, folder, socket) for ranges in sets],
        bridge=_bridge(bridge, sets) if is_gateway and not main.get("forceAddress") else None,
        ipv6_off=_ipv6_off(host, bridge) if is_gateway and any(":" in each[0]["subnet"] for each in sets) else None,
        absent_agent=_absent_agent(host, main, inherited),
        proxied=_proxied(host, plugins, inherited),
        token_ends=_token_ends(host, plugins),
        needs_pod_range=(plugins[0]["type"] == "flannel" and not sets) or "usePodCidr" in json.dumps(ipam),
    )


def _as_bridge(host: Host, plugin: dict[str, Any]) -> dict[str, Any]:
    """flannel hands the work to the bridge plugin, with the subnet that its agent wrote."""
    if plugin["type"] != "flannel":
        return plugin
    subnet = environment_file.parse(host.read(plugin.get("subnetFile") or FLANNEL_SUBNET) or "").get("FLANNEL_SUBNET")
    ipam = {"type": "host-local", **(plugin.get("ipam") or {}), **({"subnet": subnet} if subnet else {})}
    return {"type": "bridge", "isGateway": True, **(plugin.get("delegate") or {}), "ipam": ipam}


def _plugin(host: Host, path: str) -> Plugin:
    """The specification has each plugin answer VERSION with no other effect."""
    defect, out = try_program(host, [path], {"CNI_COMMAND": "VERSION"})
    listed = re.search(r'"supportedVersions"\s*:\s*\[([^\]]*)', out)
    return Plugin(path=path, defect=defect, versions=re.findall(r'"([\d.]+)"', listed[1]) if listed else None)


def _range_sets(ipam: dict[str, Any]) -> list[list[dict[str, str]]]:
    sets = [*([[ipam]] if "subnet" in ipam else []), *(ipam.get("ranges") or [])]
    return [ranges for ranges in sets if ranges and all("/" in each.get("subnet", "") for each in ranges)]


def _gateway(stated: dict[str, str]) -> str:
    return stated.get("gateway") or str(ipaddress.ip_network(stated["subnet"], strict=False)[1])


def _use(host: Host, ranges: list[dict[str, str]], folder: str, socket: str | None) -> Range:
    size, leases, names = 0, [], lease_names(host, folder)
    for stated in ranges:
        subnet = ipaddress.ip_network(stated["subnet"], strict=False)
        first = int(ipaddress.ip_address(stated.get("rangeStart") or subnet[1]))
        last = int(ipaddress.ip_address(stated.get("rangeEnd") or subnet[-2 if subnet.version == 4 else -1]))
        size += last - first + 1 - (first <= int(ipaddress.ip_address(_gateway(stated))) <= last)
        leases += [f"{folder}/{name}" for name in names if first <= int(ipaddress.ip_address(name)) <= last]
    # The runtime is asked only where it matters.
    leaks = leaked(host, leases, socket) if socket and len(leases) * 2 > size else None
    return Range(
        subnet=ranges[0]["subnet"],
        size=min(size, 2**32),
        leased=len(leases),
        leaked=None if leaks is None else len(leaks),
    )


def lease_names(host: Host, folder: str) -> list[str]:
    return [name for name in host.listdir(folder) if re.fullmatch(r"[\d.]+|[0-9a-f]*:[0-9a-f:]+", name)]


def leaked(host: Host, leases: list[str], socket: str) -> list[str] | None:
    try:
        known = {grpc.text(pod, 1) for pod in sandboxes(host, socket)}
    except (OSError, NodeError):
        return None
    is_old = [(status := host.stat(path)) and time.time() - status.st_mtime > _SETTING_UP_SECONDS for path in leases]
    return [path for path, old in zip(leases, is_old) if old and known.isdisjoint((host.read(path) or "").split()[:1])]


def _bridge(name: str, sets: list[list[dict[str, str]]]) -> Bridge | None:
    """The plugin goes by the bridge's first IPv4 address, which is the one that the kernel tells here."""
    stated = next((ranges[0] for ranges in sets if len(ranges) == 1 and "." in ranges[0]["subnet"]), None)
    if stated is None:
        return None
    bridge = Bridge(name=name, wanted=f"{_gateway(stated)}/{stated['subnet'].partition('/')[2]}", address=None)
    with contextlib.suppress(OSError), socket.socket() as any_socket:
        request = struct.pack("256s", name.encode()[:15])
        address, mask = (fcntl.ioctl(any_socket, code, request)[20:24] for code in (_GET_ADDRESS, _GET_NETMASK))
        bridge["address"] = str(ipaddress.ip_interface(f"{socket.inet_ntoa(address)}/{socket.inet_ntoa(mask)}"))
    return bridge


def _ipv6_off(host: Host, bridge: str) -> str | None:
    name = bridge if host.exists(f"/proc/sys/net/ipv6/conf/{bridge}") else "default"
    value = host.read(f"/proc/sys/net/ipv6/conf/{name}/disable_ipv6")
    if value is None:
        return "the kernel has no IPv6"
    return f"net.ipv6.conf.{name}.disable_ipv6 is 1" if value.strip() == "1" else None


def _runtime_environment(host: Host, runtime: str) -> dict[str, str]:
    """Each plugin inherits it."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(host.patience)
        connection.connect(host.path(runtime))
        return processes.environment(host, connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED))
    return {}


def _absent_agent(host: Host, plugin: dict[str, Any], inherited: dict[str, str]) -> str | None:
    if plugin["type"] == "calico" and not plugin.get("nodename_file_optional"):
        path = plugin.get("nodename_file") or "/var/lib/calico/nodename"
        return None if host.exists(path) else f"calico-node has not written {path}"
    if plugin["type"] == "cilium-cni":
        path = inherited.get("CILIUM_SOCK") or "/var/run/cilium/cilium.sock"
        with socket.socket(socket.AF_UNIX) as agent:
            agent.settimeout(host.patience)
            return f"no Cilium agent listens on {path}" if agent.connect_ex(host.path(path)) else None
    return None


def _kubeconfigs(plugins: list[dict[str, Any]]) -> list[str]:
    return list(filter(None, ((plugin.get("kubernetes") or plugin).get("kubeconfig") for plugin in plugins)))


def _proxied(host: Host, plugins: list[dict[str, Any]], inherited: dict[str, str]) -> list[str]:
    texts = "\n".join(host.read(path) or "" for path in _kubeconfigs(plugins))
    servers = re.findall(r"""server: *["']?https://(\[?([\w.:-]+?)\]?:(\d+))["'/]*\s*$""", texts, re.M)
    return [server for server, name, port in servers if proxy_variable(inherited, "https", name, int(port))]


def _token_ends(host: Host, plugins: list[dict[str, Any]]) -> dict[str, float]:
    """Of the token, only its end leaves the node."""
    ends = {}
    for path in _kubeconfigs(plugins):
        if token := re.search(r"""token: *["']?[\w-]+\.([\w-]+)\.""", host.read(path) or ""):
            with contextlib.suppress(KeyError, TypeError, ValueError):
                ends[path] = round(json.loads(base64.urlsafe_b64decode(token[1] + "=="))["exp"] - time.time())
    return ends

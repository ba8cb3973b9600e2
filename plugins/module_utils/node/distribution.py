"""What k3s, RKE2, k0s or MicroK8s is told about its kubelet, which Kubernetes it brings, and what it has written."""

from __future__ import annotations

import contextlib
import os
import re
from typing import TypedDict

from ..formats import flags
from ..host import service_command, systemd
from ..host.api.kubeconfig_outline import KubeconfigOutline, outline_kubeconfig
from ..host.errors import NodeError
from ..host.host import Host
from ..host.scrub import scrub
from .files import RawFile, probe_file
from .logs import tail_of
from .platforms import K0S, MICROK8S, Layout, Platform

_MICROK8S_WORKER = "/var/snap/microk8s/current/var/lock/clustered.lock"
_IS_SERVER = {"server": True, "controller": True, "agent": False, "worker": False}
# No other option leaves the node: a command line may hold the cluster's token.
OPTIONS = (
    *("container-runtime-endpoint", "disable-agent", "docker", "kubelet-arg", "profile", "protect-kernel-defaults"),
    *("resolv-conf", "cri-socket", "data-dir", "enable-worker", "kubelet-extra-args", "kubelet-root-dir", "single"),
    *("disable-apiserver", "node-name"),
)
_FROM_ENVIRONMENT = ("data-dir", "node-name", "resolv-conf")
_LOG_LINES, _LONGEST_LINE = 1500, 2000


class _Optional(TypedDict, total=False):
    paths: dict[str, str]
    """By the kubelet's flag, those that replace the layout's."""


class DistributionLaunch(_Optional):
    version: str | None
    is_server: bool
    environment: list[list[str]]
    """The name and value of each option that a variable sets. Files outrank these."""
    files: list[RawFile]
    options: list[list[str]]
    """Those that the unit passes, in order."""


def describe_distribution(host: Host, platform: Platform, layout: Layout, unit: systemd.Unit) -> DistributionLaunch:
    if platform is MICROK8S:
        return DistributionLaunch(
            version=_version(host.read("/snap/microk8s/current/meta/snap.yaml") or "", r"^version: ['\"]?"),
            is_server=not host.exists(_MICROK8S_WORKER),
            environment=[],
            files=[probe_file(host, platform.configured_in)],
            options=[],
        )
    name, command = platform.name, service_command.loaded(host, unit)
    variables = {option: f"{name}_{option}".upper().replace("-", "_") for option in _FROM_ENVIRONMENT}
    # To k0s, -d means debug.
    given = command.argv if platform is K0S else [re.sub(r"^-d(?==|$)", "--data-dir", word) for word in command.argv]
    roles = [_IS_SERVER[word] for word in command.argv[1:] if word in _IS_SERVER]
    # One that a dead unit left behind says nothing: each start makes it anew from the usual one.
    balanced = host.glob(layout.balanced_kubeconfig) if layout.balanced_kubeconfig and unit["pid"] else []
    return DistributionLaunch(
        paths={"kubeconfig": balanced[0]} if balanced else {},
        version=_ask_version(host, name, command.argv),
        # In doubt it is one, since that only makes a fix more careful.
        is_server=roles[0] if roles else unit["name"] not in layout.workers,
        environment=[[option, value] for option, key in variables.items() if (value := command.environment.get(key))],
        files=[] if platform is K0S else [probe_file(host, path) for path in _config_paths(host, name, command)],
        options=[[flag.name, flag.value] for flag in flags.parse(given) if flag.name in OPTIONS],
    )


def probe_kubeconfig(host: Host, path: str) -> KubeconfigOutline:
    return outline_kubeconfig(host, path)


def probe_api_port(host: Host, kubeconfig: str) -> int | None:
    """Nothing else of an administrator's kubeconfig leaves the node."""
    found = re.search(r"server: *https://(?:localhost|127\.0\.0\.1|\[::1\]):(\d+)", host.read(kubeconfig) or "")
    return int(found[1]) if found else None


def probe_log_since(host: Host, path: str, since: float) -> list[str]:
    """Return its last lines, unless it was last written before that time."""
    status = host.stat(path)
    lines = tail_of(host, path).splitlines() if status and status.st_mtime >= since else []
    return [scrub(line)[:_LONGEST_LINE] for line in lines[-_LOG_LINES:]]


def _config_paths(host: Host, name: str, command: service_command.Command) -> list[str]:
    main = flags.last(command.argv, "config", "c") or command.environment.get(f"{name.upper()}_CONFIG_FILE")
    main = main or f"/etc/rancher/{name}/config.yaml"
    with contextlib.suppress(PermissionError):
        names = [each for each in host.listdir(f"{main}.d") if each.lower().endswith((".yaml", ".yml"))]
        return [main, *(f"{main}.d/{each}" for each in names)]
    return [main]


def _ask_version(host: Host, name: str, argv: list[str]) -> str | None:
    """Each of these is numbered after the Kubernetes that it holds. A wrapper of another name is never run."""
    if argv and os.path.basename(argv[0]) == name:
        with contextlib.suppress(NodeError, OSError):
            return _version(host.run([argv[0], "version" if name == "k0s" else "--version"]).out, r"(?:^|version )")
    return None


def _version(text: str, prefix: str) -> str | None:
    found = re.search(prefix + r"v(1\.\d+\.\d+)", text, re.M)
    return found.group(1) if found else None

"""Asks the container runtime itself, as the kubelet would."""

from __future__ import annotations

import json
import socket
from typing import Any, Literal, TypedDict

from ..host import grpc
from ..host.errors import describe
from ..host.host import Host
from ..host.scrub import scrub
from .runtime_log import complaint

_APIS = ("v1", "v1alpha2")
VERBOSE = b"\x08\x01"


class Condition(TypedDict):
    ok: bool
    message: str


class _Optional(TypedDict, total=False):
    cni_folders: list[str]
    """Where containerd says that it looks: for the network's configuration, and then for programs."""


class Cri(_Optional):
    state: Literal["serving", "no_cri", "error", "down", "hung"]
    """`no_cri`: a gRPC server that knows neither API. `error`: it knows one, and the call fails."""
    error: str
    apis: list[str]
    name: str
    version: str
    conditions: dict[str, Condition]
    """RuntimeReady and NetworkReady."""
    cgroup_driver: str | None
    """None where the runtime does not implement RuntimeConfig."""
    running_driver: str | None
    """The cgroup driver that the daemon was started with, however it tells."""


class Endpoint(TypedDict):
    cri: Cri
    real_path: str
    log: list[str]
    """Why a runtime that is up serves no CRI, if it says."""


def call(
    host: Host, socket_path: str, api: str, method: str, request: bytes = b"", service: str = "RuntimeService"
) -> grpc.Message:
    return grpc.call(host.path(socket_path), f"/runtime.{api}.{service}/{method}", host.patience, request)


def call_any(
    host: Host, socket_path: str, method: str, request: bytes = b"", service: str = "RuntimeService"
) -> grpc.Message:
    """Call it in whichever API the runtime knows."""
    try:
        return call(host, socket_path, "v1", method, request, service)
    except grpc.CallFailed as error:
        if error.status != grpc.UNIMPLEMENTED:
            raise
        return call(host, socket_path, "v1alpha2", method, request, service)


def probe_endpoint(host: Host, socket_path: str, invocation: str) -> Endpoint:
    cri = probe_cri(host, socket_path)
    log = complaint(host, invocation) if cri["state"] == "no_cri" else []
    return Endpoint(cri=cri, real_path=host.realpath(socket_path), log=log)


def probe_cri(host: Host, socket_path: str) -> Cri:
    cri = Cri(
        state="no_cri", error="", apis=[], name="", version="", conditions={}, cgroup_driver=None, running_driver=None
    )
    try:
        for api in _APIS:
            version = _if_implemented(host, socket_path, api, "Version")
            if version is not None:
                cri["apis"].append(api)
                cri["name"], cri["version"] = grpc.text(version, 2), grpc.text(version, 3)
        if cri["apis"]:
            status = call(host, socket_path, cri["apis"][0], "Status", VERBOSE)
            cri["conditions"] = _conditions(status)
            cri["cgroup_driver"] = _cgroup_driver(_if_implemented(host, socket_path, "v1", "RuntimeConfig"))
            cri["running_driver"] = cri["cgroup_driver"] or _driver_in_status(status)
            if folders := _cni_folders(status):
                cri["cni_folders"] = folders
            cri["state"] = "serving"
    except PermissionError:
        raise
    except grpc.CallFailed as error:
        cri["state"], cri["error"] = "error", str(error)
    except socket.timeout:
        cri["state"], cri["error"] = "hung", f"no answer within {host.patience:.0f} s"
    except OSError as error:
        cri["state"], cri["error"] = "down", describe(error)
    return cri


def _if_implemented(host: Host, socket_path: str, api: str, method: str) -> grpc.Message | None:
    try:
        return call(host, socket_path, api, method)
    except grpc.CallFailed as error:
        if error.status == grpc.UNIMPLEMENTED:
            return None
        raise


def _conditions(response: grpc.Message) -> dict[str, Condition]:
    return {
        grpc.text(condition, 1): Condition(ok=bool(grpc.number(condition, 2)), message=scrub(grpc.text(condition, 4)))
        for status in grpc.children(response, 1)
        for condition in grpc.children(status, 1)
        if grpc.text(condition, 1) in ("RuntimeReady", "NetworkReady")
    }


def _cgroup_driver(response: grpc.Message | None) -> str | None:
    linux = grpc.children(response, 1) if response else []
    if not linux:
        return None
    return "cgroupfs" if grpc.number(linux[0], 1) else "systemd"


def _config_in(status: grpc.Message) -> Any:
    """A verbose status of containerd holds its whole configuration, passwords too. It stays on the node."""
    return json.loads({grpc.text(entry, 1): grpc.text(entry, 2) for entry in grpc.children(status, 2)}["config"])


def _cni_folders(status: grpc.Message) -> list[str]:
    try:
        cni = _config_in(status)["cni"]
        return [str(folder) for folder in (cni["confDir"], *(cni.get("binDirs") or [cni["binDir"]]))]
    except (KeyError, TypeError, ValueError):
        return []


def _driver_in_status(status: grpc.Message) -> str | None:
    try:
        containerd = _config_in(status)["containerd"]
        runtime = containerd["runtimes"][containerd["defaultRuntimeName"]]
        if not runtime["runtimeType"].startswith("io.containerd.runc."):
            return None
        options = {name.lower(): value for name, value in (runtime["options"] or {}).items()}
    except (KeyError, TypeError, ValueError):
        return None
    return "systemd" if options.get("systemdcgroup") is True else "cgroupfs"

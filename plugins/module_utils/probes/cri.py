"""Asks the container runtime itself, as the kubelet would."""

from __future__ import annotations

import socket
from typing import Literal, TypedDict

from .. import grpc
from ..errors import describe
from ..host import Host
from ..scrub import scrub

_APIS = ("v1", "v1alpha2")


class Condition(TypedDict):
    ok: bool
    message: str


class Cri(TypedDict):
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


def call(host: Host, socket_path: str, api: str, method: str, request: bytes = b"") -> grpc.Message:
    return grpc.call(host.path(socket_path), f"/runtime.{api}.RuntimeService/{method}", host.patience, request)


def probe_cri(host: Host, socket_path: str) -> Cri:
    cri = Cri(state="no_cri", error="", apis=[], name="", version="", conditions={}, cgroup_driver=None)
    try:
        for api in _APIS:
            version = _if_implemented(host, socket_path, api, "Version")
            if version is not None:
                cri["apis"].append(api)
                cri["name"], cri["version"] = grpc.text(version, 2), grpc.text(version, 3)
        if cri["apis"]:
            cri["conditions"] = _conditions(call(host, socket_path, cri["apis"][0], "Status"))
            cri["cgroup_driver"] = _cgroup_driver(_if_implemented(host, socket_path, "v1", "RuntimeConfig"))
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

"""What a running containerd needs to start a pod: its shim, runc, the pause image and its snapshots."""

from __future__ import annotations

import contextlib
import json
import os
import re
from typing import Any, TypedDict

from ...host import grpc, processes
from ...host.errors import NodeError
from ...host.host import Host
from ...host.programs import find_on, try_program
from ...node.cri import VERBOSE, call_any
from ...node.runtime import CONTAINERD_CONFIG

_LAYER = re.compile(r"(?<=[=:])/[^,: ]*/io\.containerd\.snapshotter\.v1\.overlayfs/snapshots/\d+/fs")
_MOST_NAMED = 3


class Program(TypedDict):
    name: str
    path: str | None
    defect: str | None
    version: str | None


class Pause(TypedDict):
    image: str
    is_present: bool
    refusals: list[str] | None
    """For an absent image, why each registry that containerd would ask cannot give it. None if one might."""


class Parts(TypedDict):
    search_path: str
    shim: Program | None
    runc: Program | None
    """None where the default runtime is of another kind, such as Kata."""
    pause: Pause | None
    """None if the runtime does not say which image it takes."""
    lost_layers: list[str]
    """Folders of snapshots on which containers run, and which are gone."""


def probe_parts(host: Host, socket: str, pid: int) -> Parts | None:
    """Return None if it serves no CRI. Its status holds its whole configuration, passwords too."""
    try:
        config = _running_config(host, socket)
    except (OSError, NodeError):
        return None
    environment = processes.environment(host, pid)
    folders = environment.get("PATH", "").split(":")
    inherited: dict[str, str] = {name: environment[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in environment}
    runtime = (config.get("containerd", {}).get("runtimes") or {}).get(
        config.get("containerd", {}).get("defaultRuntimeName")
    )
    parts = Parts(search_path=":".join(folders), shim=None, runc=None, pause=None, lost_layers=_lost_layers(host))
    if (
        runtime
        and "PATH" in environment
        and (kind := re.fullmatch(r"io\.containerd\.runc\.(v\d)", runtime["runtimeType"]))
    ):
        beside = os.path.dirname(os.readlink(host.path(f"/proc/{pid}/exe")))
        shim = runtime.get("runtimePath") or f"containerd-shim-runc-{kind[1]}"
        options = {name.lower(): value for name, value in (runtime["options"] or {}).items()}
        parts["shim"] = _program(host, shim, [*folders, beside], "-v", inherited)
        parts["runc"] = _program(host, options.get("binaryname") or "runc", folders, "--version", inherited)
    if image := config.get("sandboxImage") or _configured_image(host):
        parts["pause"] = _pause(host, socket, image, config.get("registry") or {}, environment)
    return parts


def pause_image(host: Host, socket: str) -> str | None:
    return _running_config(host, socket).get("sandboxImage") or _configured_image(host)


def _running_config(host: Host, socket: str) -> dict[str, Any]:
    status = call_any(host, socket, "Status", VERBOSE)
    info = {grpc.text(entry, 1): grpc.text(entry, 2) for entry in grpc.children(status, 2)}
    return dict(json.loads(info.get("config") or "{}"))


def _program(host: Host, name: str, folders: list[str], flag: str, environment: dict[str, str]) -> Program:
    path = find_on(host, name, folders)
    defect, out = try_program(host, [path, flag], environment) if path else ("is not there", "")
    version = re.search(r"[Vv]ersion:? +v?(\d+\.\d+\.\d+)", out)
    return Program(name=name, path=path, defect=defect, version=version[1] if version else None)


def _configured_image(host: Host) -> str | None:
    """containerd 2 leaves it out of its status. An import could name another."""
    text = host.read(CONTAINERD_CONFIG) or ""
    found = re.search(r"""^\s*sandbox(?:_image)? *= *["']([^"']+)""", text, re.M)
    return found[1] if found and not re.search(r"^imports *= *\[\s*[\"']", text, re.M) else None


def _pause(host: Host, socket: str, image: str, registry: dict[str, Any], environment: dict[str, str]) -> Pause | None:
    with contextlib.suppress(grpc.CallFailed):
        request = grpc.field(1, grpc.field(1, image.encode()))
        if grpc.children(call_any(host, socket, "ImageStatus", request, service="ImageService"), 1):
            return Pause(image=image, is_present=True, refusals=None)
        # Imported late, since a node compiles all that it imports.
        from .registry import refusals

        return Pause(image=image, is_present=False, refusals=refusals(host, image, registry, environment))
    return None


def _lost_layers(host: Host) -> list[str]:
    """Read twice, as a container that is being removed loses its mount before its folder."""
    absent = [path for path in _layers(host) if not host.exists(path)]
    return sorted(set(absent) & _layers(host))[:_MOST_NAMED] if absent else []


def _layers(host: Host) -> set[str]:
    lines = [line for line in host.lines("/proc/self/mountinfo") if "/k8s.io/" in line]
    return {path for line in lines for path in _LAYER.findall(line.partition("upperdir=")[0])}

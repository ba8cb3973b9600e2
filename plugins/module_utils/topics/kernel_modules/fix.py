"""Loads kernel modules, and lists them for the next boot. A policy against one is reported, never overridden."""

from __future__ import annotations

import re
from functools import partial

from ...change.change import Change
from ...change.undo_log import Step
from ...formats.modprobe_conf import module_name
from ...host.bridges import harm_of_filtering
from ...host.errors import NodeError
from ...host.host import Host
from ...node.system import container_of
from .probe import Module, probe_kernel_modules

LOAD = Step("module")
_FILE = "/etc/modules-load.d/kubeready.conf"
_HEADER = b"# Written by kubeready.node: modules that Kubernetes needs.\n"


def ensure_modules(change: Change, names: list[str]) -> None:
    for name in names:
        if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            raise NodeError(f"'{name}' is not the name of a kernel module")
    host = change.host
    probed = probe_kernel_modules(host, list(dict.fromkeys(map(module_name, names))))
    modules = {name: module for name, module in probed["modules"].items() if module["state"] != "builtin"}
    if container := container_of(host):
        if missing := [name for name, module in modules.items() if module["state"] != "loaded"]:
            change.leave(f"this is a container ({container}): load {', '.join(missing)} on its host")
        return
    usable = {}
    for name, module in modules.items():
        if reason := _obstacle(host, name, module, probed["directory"]):
            change.leave(f"{name}: {reason}")
        else:
            usable[name] = module
    if unlisted := [name for name, module in usable.items() if not module["listed_in"]]:
        change.edit(_FILE, partial(_with_names, names=unlisted), f"load {', '.join(unlisted)} at boot")
    for name, module in usable.items():
        if module["state"] == "available":
            change.act(f"modprobe {name}", LOAD, {"module": name}, partial(_load, host, name))
        if module["blacklisted_by"]:
            change.note(f"{name} will not load at boot until it is taken off the blacklist: {module['blacklisted_by']}")


def _obstacle(host: Host, name: str, module: Module, directory: str) -> str | None:
    if module["state"] == "absent":
        return f"it is not in {directory}"
    if module["denied_by"]:
        return f"it is denied by policy: {module['denied_by']}"
    if name == "br_netfilter" and module["state"] == "available" and (harm := harm_of_filtering(host)):
        return f"loading it {harm}"
    return None


def _with_names(content: bytes, names: list[str]) -> bytes:
    separator = b"\n" if content and not content.endswith(b"\n") else b""
    return (content or _HEADER) + separator + "".join(f"{name}\n" for name in names).encode()


def _load(host: Host, name: str) -> None:
    host.output(["modprobe", name])
    if not any(line.startswith(f"{name} ") for line in host.lines("/proc/modules")):
        raise NodeError(f"modprobe {name} succeeded, yet the module is not loaded; look in /etc/modprobe.d")

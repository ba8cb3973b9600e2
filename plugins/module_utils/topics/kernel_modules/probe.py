"""Whether kernel modules are there, can be loaded, and load at boot. Nothing is loaded to find out."""

from __future__ import annotations

import os
import re
from typing import Literal, NamedTuple, TypedDict

from ...formats import modprobe_conf
from ...formats.garbled import line_meant_for
from ...formats.modprobe_conf import module_name
from ...host import boot
from ...host.host import Host
from ...host.kernel_config import kernel_release, read_kernel_config

# modules.builtin can be missing or incomplete, so the feature itself is looked for too.
_FEATURES = {
    "br_netfilter": "/proc/sys/net/bridge",
    "nf_conntrack": "/proc/sys/net/netfilter/nf_conntrack_max",
    "ip_vs": "/proc/sys/net/ipv4/vs",
}
_CONFIG_NAMES = {
    "overlay": "OVERLAY_FS",
    "br_netfilter": "BRIDGE_NETFILTER",
    "ip_tables": "IP_NF_IPTABLES",
    "xt_comment": "NETFILTER_XT_MATCH_COMMENT",
    "xt_conntrack": "NETFILTER_XT_MATCH_CONNTRACK",
    "xt_set": "NETFILTER_XT_SET",
}
_SILENT_PROGRAMS = ("true", "echo", ":")


class _Denial(NamedTuple):
    text: str
    is_silent: bool = False
    """modprobe reports success."""


class _Optional(TypedDict, total=False):
    modprobe_fails: bool
    """It is denied in a way that makes modprobe exit with an error."""


class Module(_Optional):
    state: Literal["loaded", "builtin", "available", "absent"]
    denied_by: str | None
    """The policy that keeps even modprobe from loading it."""
    blacklisted_by: str | None
    """A blacklisted module loads by hand, and not from modules-load.d."""
    listed_in: str | None
    garbled_in: str | None
    script: str | None
    """A boot script that runs modprobe for it."""


class KernelModules(TypedDict):
    directory: str
    has_directory: bool
    modules: dict[str, Module]


def probe_kernel_modules(host: Host, names: list[str]) -> KernelModules:
    directory = f"/lib/modules/{kernel_release(host)}"
    loaded = {line.partition(" ")[0] for line in host.lines("/proc/modules")}
    builtin = _builtin(host, directory, names)
    index = host.read(f"{directory}/modules.dep")
    denied, blacklisted = _policies(host)
    lists = {path: host.lines(path) for path in host.drop_ins(boot.config_directories("modules-load.d"))}
    listed = _listed(host, lists)
    scripts = [command for command in boot.commands(host) if "modprobe" in command.text]
    is_locked = (host.read("/proc/sys/kernel/modules_disabled") or "").strip() == "1"
    modules = {}
    for name in names:
        files = _files(index or "", name)
        # Once a module is in, the policy matters for the next boot, which loads its dependencies anew.
        needed = [module for module in files or [name] if name in loaded or module not in loaded]
        lock = _Denial("kernel.modules_disabled is 1") if is_locked and name not in loaded else None
        denial = next((denied[module] for module in needed if module in denied), lock)
        modules[name] = Module(
            state="loaded" if name in loaded else "builtin" if name in builtin else "available" if files else "absent",
            denied_by=denial.text if denial else None,
            modprobe_fails=bool(denial and not denial.is_silent),
            blacklisted_by=blacklisted.get(name),
            listed_in=listed.get(name),
            garbled_in=None if name in listed else line_meant_for(name, lists),
            script=next((line.where for line in scripts if re.search(rf"modprobe\b.*\b{name}\b", line.text)), None),
        )
    return KernelModules(directory=directory, has_directory=index is not None, modules=modules)


def _files(index: str, name: str) -> list[str]:
    """Return a module and those that it depends on, or nothing if this kernel has no such file."""
    found = re.search(rf"/{name.replace('_', '[-_]')}\.ko[.\w]*:(.*)", index)
    return [name, *map(module_name, found.group(1).split())] if found else []


def _builtin(host: Host, directory: str, names: list[str]) -> set[str]:
    found = {name for name in names if host.exists(_FEATURES.get(name, f"/sys/module/{name}"))}
    found.update(line.split()[-1] for line in host.lines("/proc/filesystems") if line.endswith("\toverlay"))
    listing = host.lines(f"{directory}/modules.builtin")
    if listing:
        return found | set(map(module_name, listing))
    config = read_kernel_config(host, kernel_release(host))
    return found | {name for name in names if config.value(_CONFIG_NAMES.get(name, name.upper())) == "y"}


def _policies(host: Host) -> tuple[dict[str, _Denial], dict[str, str]]:
    denied = {name: _Denial(text) for name, text in _from_kernel_argument(host, "module_blacklist").items()}
    blacklisted = _from_kernel_argument(host, "modprobe.blacklist")
    installs: dict[str, tuple[str, str]] = {}
    local, *vendor = boot.config_directories("modprobe.d")
    for path in host.drop_ins([local, "/run/modprobe.d", *vendor]):
        for number, command, name, rest in modprobe_conf.directives(host.lines(path)):
            if command == "blacklist":
                blacklisted.setdefault(name, f"{path}:{number}")
            elif command == "install" and rest:
                installs.setdefault(name, (f"{path}:{number}", rest))
    for name, (where, program) in installs.items():
        if not re.search(r"--ignore-install|\binsmod\b|modprobe\b.* -i\b", program):
            runs = os.path.basename(program.split()[0])
            text = f"{where} runs {runs} in place of loading {name}"
            denied.setdefault(name, _Denial(text, is_silent=runs in _SILENT_PROGRAMS))
    return denied, blacklisted


def _listed(host: Host, lists: dict[str, list[str]]) -> dict[str, str]:
    listed = _from_kernel_argument(host, "modules_load")
    for path, lines in lists.items():
        listed.update((name, f"{path}:{number}") for number, name in modprobe_conf.listed(lines))
    return listed


def _from_kernel_argument(host: Host, argument: str) -> dict[str, str]:
    values = boot.kernel_arguments(host).get(argument, [])
    return {module_name(name): f"the kernel argument {argument}" for value in values for name in value.split(",")}

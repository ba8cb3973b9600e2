"""modules.missing: kernel modules that the runtime, kube-proxy or the network plugin needs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ....module_utils.formats import garbled
from ....module_utils.topics.kernel_modules.probe import KernelModules, Module, probe_kernel_modules
from ...model.command import on_hypervisor
from ...model.findings import Finding, Fix, Installer, Moment, automatic, by_hand, moments
from ...model.fixer import Remedy
from ...node.check import Check, UnderKubespray
from ...node.commands import install
from ...node.node import Node
from ...node.survey import Survey
from .needs import ALL_MODULES, Need, modules_for_rules, needed_modules
from .rules import LOAD_MODULES, MISSING


class _Fault(NamedTuple):
    """Modules with the same fault share a finding."""

    severity: Literal["blocker", "warning"]
    problem: str
    when: tuple[Moment, ...]
    cure: Literal["load", "host", "install", "allow"]


def gather(survey: Survey, node: Node) -> KernelModules:
    return survey.ask(probe_kernel_modules, names=ALL_MODULES)


def check(facts: KernelModules, node: Node) -> Iterator[Finding]:
    needs, modules = needed_modules(node) | _lacking_for_rules(facts, node), facts["modules"]
    groups: dict[_Fault, list[str]] = {}
    for name, need in needs.items():
        if fault := _fault(modules[name], need, node):
            groups.setdefault(fault, []).append(name)
    # One run of the module serves every finding.
    loadable = [name for fault, names in groups.items() if fault.cure == "load" for name in names]
    for fault, names in groups.items():
        users = " and ".join(dict.fromkeys(needs[name].by for name in names))
        summary = f"{', '.join(names)} {'are' if names[1:] else 'is'} {fault.problem}; needed by {users}"
        evidence = [line for name in names for line in (*_obstacles(name, modules[name]), needs[name].source) if line]
        fix = _fix(fault, names, loadable, facts, node)
        yield Finding(
            MISSING, fault.severity, summary, list(dict.fromkeys(evidence)), fix, fault.when, subject=names[0]
        )


def _lacking_for_rules(facts: KernelModules, node: Node) -> dict[str, Need]:
    # With no index, what is absent may as well be built in. A container's index is not its kernel's.
    if node.container or not facts["has_directory"]:
        return {}
    lacking = {name for name, module in facts["modules"].items() if _cannot_load(module)}
    needs = modules_for_rules(node, has_legacy_iptables="ip_tables" not in lacking)
    return {name: need for name, need in needs.items() if name in lacking}


def _cannot_load(module: Module) -> bool:
    return module["state"] == "absent" or (module["state"] == "available" and bool(module["denied_by"]))


def _fault(module: Module, need: Need, node: Node) -> _Fault | None:
    state = module["state"]
    if state == "builtin" or (state == "loaded" and node.container):
        return None
    if state == "loaded":
        return _fault_at_boot(module, need)
    severity: Literal["blocker", "warning"] = "blocker" if need.is_certain else "warning"
    if node.container:
        return _Fault(severity, "not loaded on this container's host", ("now",), "host")
    if state == "absent":
        return _Fault(severity, "not installed for the running kernel", ("now",), "install")
    if module["denied_by"]:
        return _Fault(severity, "denied by policy", ("now", "next_boot"), "allow")
    if node.distribution:
        return None
    when = moments(True, not _loads_at_boot(module))
    if need.on_demand:
        return _Fault("warning", "not loaded yet", when, "load")
    return _Fault(severity, "not loaded", when, "load")


def _fault_at_boot(module: Module, need: Need) -> _Fault | None:
    if module["denied_by"]:
        return _Fault("warning", "loaded now, but denied by policy at the next boot", ("next_boot",), "allow")
    if need.on_demand or _loads_at_boot(module):
        return None
    if module["blacklisted_by"]:
        return _Fault("warning", "loaded now, but blacklisted at the next boot", ("next_boot",), "allow")
    return _Fault("warning", "loaded now, but not at the next boot", ("next_boot",), "load")


def _loads_at_boot(module: Module) -> bool:
    return bool(module["script"] or (module["listed_in"] and not module["blacklisted_by"]))


def _obstacles(name: str, module: Module) -> Iterator[str]:
    if module["denied_by"]:
        yield module["denied_by"]
    if module["blacklisted_by"]:
        yield f"{module['blacklisted_by']} blacklists {name}"
    if module["garbled_in"]:
        yield f"{module['garbled_in']} does not load {name}, as it has {garbled.WHY}"


def _fix(fault: _Fault, names: list[str], loadable: list[str], facts: KernelModules, node: Node) -> Fix:
    if fault.cure == "load":
        return automatic("Load now and at each boot.", Remedy(LOAD_MODULES, {"names": loadable}))
    if fault.cure == "host":
        return Fix(
            f"On the host: `modprobe -a {' '.join(names)}`, and list them in /etc/modules-load.d.",
            "host",
            commands=[
                on_hypervisor("modprobe {0} && echo {0} >> /etc/modules-load.d/guests.conf", name) for name in names
            ],
        )
    if fault.cure == "allow":
        return Fix("Lift that policy, which someone set on purpose, and run remediate again.")
    if facts["has_directory"] and (package := _extra_modules(node)):
        text = f"Install {package}. Without the release in its name, it could bring another kernel's modules."
        return by_hand(text, *install(node, package))
    if facts["has_directory"]:
        return Fix(f"Install the package of extra modules for {facts['directory']}, or a kernel that has them.")
    return Fix(f"{facts['directory']} is gone, as after a kernel upgrade: reboot into an installed kernel.")


def _extra_modules(node: Node) -> str | None:
    release = node.system["kernel"]
    if re.search(r"\.(el|fc)\d", release):
        return f"kernel-{'uek-' * ('uek' in release)}modules-extra-{release}"
    return f"linux-modules-extra-{release}" if node.system["os"].startswith("Ubuntu") else None


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    """It skips three modules in silence where they do not load, and stops at the others."""
    if finding.fix.where == "node":
        return "fixes"
    modules = node.section(CHECK)["modules"]
    unloaded = [name for name in needed_modules(node) if modules[name]["state"] not in ("loaded", "builtin")]
    stuck = [name for name in unloaded if node.container or _cannot_load(modules[name])]
    return "fails" if set(stuck) - {"overlay", "br_netfilter", "nf_conntrack"} else "breaks"


CHECK = Check("kernel_modules", (MISSING,), gather, check)
KUBESPRAY = UnderKubespray((MISSING,), _under_kubespray)

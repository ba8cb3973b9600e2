"""Spells commands out for one node: with its names and paths, and only with programs that it has."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from typing import TypedDict

from ...module_utils.host.programs import NOT_EXECUTABLE
from ...module_utils.host.scrub import scrub
from ...module_utils.node.kubelet_launch import DEFAULT_ROOT
from ...module_utils.node.system import OPTIONAL_PROGRAMS
from ..model.command import Command, Place, on_node
from ..model.patterns import exactly
from .node import KUBELET, RUNTIME, SYSTEM, Node
from .runtime.facts import configured_by

PROGRAM = re.compile(r"(?:^|\| |&& |\$\()([a-z][\w-]*)(?= |$)")
_SUBCOMMANDS = {"audit": "audit", "remediate": "fix", "container_host": "container-host"}
_THIS_MACHINE = ("-i", "localhost,", "-c", "local")
# With its version, or apt would upgrade it.
_DEB_OWNER = "dpkg -S {} | cut -d: -f1 | xargs -r dpkg-query -W -f '${{Package}}=${{Version}} '"
_RPM_OWNER = "$(rpm -qf --qf '%{{NAME}}' {})"
# How each installs a package, and how it installs again the one that owns a file.
_PACKAGE_MANAGERS = {
    "apt-get": ("apt-get install -y {}", f"{_DEB_OWNER} | xargs -r apt-get install -y --reinstall"),
    **{name: (f"{name} install -y {{}}", f"{name} reinstall -y {_RPM_OWNER}") for name in ("dnf", "tdnf", "yum")},
    "zypper": ("zypper -n install {}", f"zypper -n install --force {_RPM_OWNER}"),
    "pacman": ("pacman -S --noconfirm {}", "pacman -S --noconfirm $(pacman -Qqo {})"),
}


class Spelled(TypedDict):
    where: Place
    command: str


def spell(commands: Sequence[Command], node: Node) -> list[Spelled]:
    names = _names(node)
    kubeconfig = node.intent.kubeconfig and os.path.abspath(os.path.expanduser(node.intent.kubeconfig))
    names["kubectl"] = shlex.join(["kubectl", *(("--kubeconfig", kubeconfig) if kubeconfig else ())])
    return [
        Spelled(where=where, command=template.replace("kubectl ", "{kubectl} ").format(*map(_word, values), **names))
        for where, template, values in commands
    ]


def can_run(command: Command, node: Node) -> bool:
    return command.where != "node" or all(has_program(node, name) for name in PROGRAM.findall(command.template))


def has_program(node: Node, name: str) -> bool:
    """Where no node was seen, as for a pasted log, it is taken to have them all."""
    present = node.system.get("programs") if node.has(SYSTEM) else None
    return present is None or name not in OPTIONAL_PROGRAMS or name in present


def install(node: Node, package: str) -> list[Command]:
    return [on_node(templates[0], package) for templates in _package_manager(node)]


def reinstall(node: Node, path: str) -> list[Command]:
    """Packages do not reach into /usr/local or /opt/bin: an installer put those files there."""
    if path.startswith(("/usr/local/", "/opt/bin/")):
        return []
    # Where only its name is known, dpkg takes a pattern.
    pattern = "*bin/" if "apt-get" in node.system.get("programs", ()) else "/usr/bin/"
    return [on_node(templates[1], path if "/" in path else pattern + path) for templates in _package_manager(node)]


def mend_program(node: Node, path: str, defect: str) -> list[Command]:
    return [on_node("chmod 755 {}", path)] if defect == NOT_EXECUTABLE else reinstall(node, path)


def _package_manager(node: Node) -> list[tuple[str, str]]:
    return [templates for name, templates in _PACKAGE_MANAGERS.items() if name in node.system.get("programs", ())][:1]


def _word(value: object) -> str:
    return shlex.quote(scrub(str(value)))


def _names(node: Node) -> dict[str, str]:
    values = {
        "kubelet": "kubelet",
        "root": DEFAULT_ROOT,
        "runtime": "containerd",
        "cni": "/etc/cni/net.d",
        "name": "NODE",
    }
    if node.has(KUBELET):
        values.update(kubelet=node.kubelet["unit"]["name"], root=node.root_dir)
    if node.has(KUBELET) and node.has(SYSTEM):
        values.update(name=node.name)
    if node.has(RUNTIME):
        service = node.runtime["services"].get(configured_by(node.runtime))
        values.update(
            runtime=service["unit"]["name"] if service else values["kubelet"], cni=node.runtime["cni_directory"]
        )
    host, reach = exactly(node.intent.host_name or "NODE"), node.intent.reach
    lines = {
        name: ["kubeready", subcommand, *(reach if reach != _THIS_MACHINE else ()), host]
        if node.intent.by_command
        else ["ansible-playbook", *reach, "--become", f"kubeready.node.{name}", "--limit", host]
        for name, subcommand in _SUBCOMMANDS.items()
    }
    lines["container_host"][-1] += f",{node.intent.hypervisor}"
    lines["inventory"] = [word for word in reach if word not in ("-c", "local")]
    lines["ansible"] = ["ansible", *reach, "--become", host]
    return {name: _word(value) for name, value in values.items()} | {
        name: shlex.join(line) for name, line in lines.items()
    }

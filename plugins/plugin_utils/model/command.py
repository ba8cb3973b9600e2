"""Something for the operator to type. Its values stay apart from its words until they are quoted."""

from __future__ import annotations

from typing import Literal, NamedTuple

Place = Literal["node", "control_plane", "hypervisor", "controller"]


class Command(NamedTuple):
    where: Place
    template: str
    """Each `{}` takes a value. `node/commands.py` has what a name such as `{kubelet}` stands for."""
    values: tuple[object, ...]


def on_node(template: str, *values: object) -> Command:
    return Command("node", template, values)


def on_control_plane(template: str, *values: object) -> Command:
    return Command("control_plane", template, values)


def on_hypervisor(template: str, *values: object) -> Command:
    return Command("hypervisor", template, values)


def on_controller(template: str, *values: object) -> Command:
    return Command("controller", template, values)


def remediate(*consent: str) -> Command:
    return on_controller("{remediate}" + " -e kubeready_allow={}" * bool(consent), ",".join(consent))


def show_line(where: str) -> list[Command]:
    """`where` is file:line."""
    path, _, number = where.rpartition(":")
    return [on_node("grep -n '' {} | grep -C 3 ^{}:", path, number)] if number.isdigit() else []


def log_of_pod(name: str) -> Command:
    return on_node('tail -n 40 "$(ls -t /var/log/pods/kube-system_{}-*/*/*.log | head -n 1)"', name)


AUDIT = on_controller("{audit}")
KUBELET_LOG = on_node("journalctl --no-pager -n 50 -u {kubelet}")
KUBELET_UNIT = on_node("systemctl --no-pager cat {kubelet}")
KUBELET_RESTART = on_node("systemctl restart {kubelet}")
RUNTIME_LOG = on_node("journalctl --no-pager -n 50 -u {runtime}")
KERNEL_LOG = on_node("dmesg --level=err,warn | tail -n 40")
DESCRIBE_NODE = on_controller("kubectl describe node {name}")
SYSTEM_PODS = on_controller("kubectl get pods -A -o wide --field-selector spec.nodeName={name}")
DRAIN = on_controller("kubectl drain {name} --ignore-daemonsets")
UNCORDON = on_controller("kubectl uncordon {name}")
STUCK_TASKS = on_node("ps -eo stat,pid,wchan,args | grep ^D")

"""Descriptions of a machine's state, to compare before and after a step."""

from pathlib import Path

from lab.machine import Machine

_FILES = r"""
find /etc /opt /root /var/backups /var/lib /run/systemd/system -xdev \
    \( -path /var/lib/containerd -o -path /root/.ansible \) -prune -o \
    -type d -printf '%p %m %U\n' -o -printf '%p %y %m %U %s %C@\n' | sort
systemctl show containerd -p InvocationID -p UnitFileState
"""


def kernel_state(machine: Machine) -> list[str]:
    return machine.sh(Path(__file__).with_name("kernel_state.sh").read_text()).splitlines()


def node_state(machine: Machine) -> list[str]:
    return kernel_state(machine) + machine.sh(_FILES).splitlines()

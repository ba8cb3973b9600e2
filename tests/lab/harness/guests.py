"""The VM as a hypervisor that nobody has prepared, and guests on it as their managers make them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from lab.access import GUEST_ADDRESSES, VM_HOST
from lab.machine import close_connections
from lab.paths import INVENTORY

from .node import Node

Manager = Literal["lxc", "lxd", "incus"]
# Kubespray's sample inventory has no k8s_cluster either.
_GROUPS = "[kube_control_plane]\n{first}\n[etcd]\n{first}\n[kube_node]\n{everyone}\n"
_NEWER_LXCFS = """[Service]
ExecStart=
ExecStart=/opt/lxcfs/ld-linux-x86-64.so.2 --library-path /opt/lxcfs /usr/bin/lxcfs /var/lib/lxcfs
"""


@dataclass
class Hypervisor:
    vm: Node
    manager: Manager = "lxc"
    guests: list[Node] = field(default_factory=list)

    def prepare(self, lxcfs: bool) -> None:
        self.vm.run_script("stock-hypervisor.sh")
        if lxcfs:
            # Debian 12's own shows no swap on cgroup v2, whatever the limit.
            self.vm.install("lxcfs-6")
            self.vm.put("/etc/systemd/system/lxcfs.service.d/newer.conf", _NEWER_LXCFS)
            self.vm.sh("systemctl enable --now --quiet lxcfs")

    def define(self, name: str, before_start: str = "", in_kubespray: bool = True) -> Node:
        """`before_start` is a script for the VM, where the guest's files are in $root."""
        self.vm.run_script("stock-guest.sh", name)
        self.vm.sh(f"root=/srv/{name}\n{before_start}")
        self.vm.run_script(f"define-{self.manager}-guest.sh", name, GUEST_ADDRESSES[name])
        self.guests.append(Node(self.vm.scratch, name, self.vm.scratch / "guests.ini"))
        names = [guest.name for guest in self.guests]
        hosts = "".join(f"{each} kubeready_container_host={VM_HOST}\n" for each in names)
        groups = _GROUPS.format(first=names[0], everyone="\n".join(names)) if in_kubespray else ""
        self.guests[-1].inventory.write_text(f"{hosts}{INVENTORY.read_text()}{groups}")
        return self.guests[-1]

    def configure(self, guest: Node, lines: Sequence[str]) -> None:
        self.vm.sh(f"cat >> /var/lib/lxc/{guest.name}/config", stdin="".join(f"{line}\n" for line in lines).encode())

    def start_guests(self) -> None:
        for guest in self.guests:
            self.vm.sh(f"lxc-start {guest.name}" if self.manager == "lxc" else f"lxc start {guest.name}")
        for guest in self.guests:
            guest.wait_for_boot()

    def reboot(self) -> None:
        self.vm.reboot()
        close_connections()
        self.start_guests()

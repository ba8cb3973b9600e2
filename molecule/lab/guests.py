"""The LXC and Docker guests, which run inside the VM."""

from .access import GUEST_ADDRESSES
from .machine import Machine

GUESTS = ("lxc-node", "docker-node")
_OF_A_WORKER = """\
lxc.mount.entry = /dev/kmsg dev/kmsg none bind,create=file
lxc.cgroup2.devices.allow = c 1:11 r
lxc.mount.entry = /var/cache/lab-bytecode var/cache/lab-bytecode none bind
"""


def start_bridge(hypervisor: Machine) -> None:
    hypervisor.sh("ip link add lxcbr0 type bridge; ip address add 10.0.3.1/24 dev lxcbr0; ip link set lxcbr0 up")


def start_guest(name: str) -> None:
    """Start a guest on a freshly reset VM. Its kubelet works until the guest restarts and loses /dev/kmsg."""
    hypervisor, guest = Machine(), Machine(name)
    hypervisor.run_script("prepare-guest.sh", name)
    if name == "lxc-node":
        start_bridge(hypervisor)
    hypervisor.run_script(f"start-{name}.sh")
    # Off on the hypervisor, so that a fix in the guest that leaked out would show.
    hypervisor.sh("sysctl net.ipv4.ip_forward=0")
    guest.wait_for_boot()
    guest.sh("mknod /dev/kmsg c 1 11")
    guest.run_script("import-pod-image.sh")
    guest.sh("systemctl restart kubelet")


def start_worker(server: Machine, name: str) -> None:
    """Start an LXC guest that is fit to be a node, with its kubelet off."""
    server.sh("mkdir -p /var/cache/lab-bytecode")
    server.run_script("stock-guest.sh", name)
    server.run_script("define-lxc-guest.sh", name, GUEST_ADDRESSES[name])
    server.sh(f"cat >> /var/lib/lxc/{name}/config", stdin=_OF_A_WORKER.encode())
    server.sh(f"""
        grep ^net /etc/sysctl.d/90-kubernetes.conf > /srv/{name}/etc/sysctl.d/90-kubernetes.conf
        systemctl --quiet --root=/srv/{name} disable kubelet
        lxc-start {name}
    """)
    Machine(name).wait_for_boot()
    Machine(name).run_script("import-pod-image.sh")

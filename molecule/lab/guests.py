"""The LXC and Docker guests, which run inside the VM."""

from .machine import Machine

GUESTS = ("lxc-node", "docker-node")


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

"""The topic roles, each run alone on a node that has other faults too."""

from harness import Node
from harness.faults import CRI_OFF, swap_file

FAULTS = f"""
{swap_file()} swapon /swap.img
rm /dev/kmsg
sed -i /br_netfilter/d /etc/modules-load.d/kubernetes.conf; modprobe -r br_netfilter
sysctl -w net.ipv4.ip_forward=0
{CRI_OFF}
dpkg --remove conntrack
systemctl disable kubelet
"""
ROLES = {
    "swap": "swap.active",
    "kmsg": "kmsg.missing",
    "kernel_modules": "modules.missing",
    "sysctl": "sysctl.network",
    "conntrack": "conntrack.missing",
    "containerd": "runtime.cri_disabled",
}


def test_each_role_fixes_its_own_fault_and_no_other(node: Node) -> None:
    node.use_kubelet("1.31")
    node.sh(FAULTS)
    assert node.restart_kubelet().state == "exited"
    left = set(ROLES.values())
    for role, finding_id in ROLES.items():
        run = node.role(role)
        left.remove(finding_id)
        assert (run.exit_code, run.changed) == (0, 1), role
        assert run.ids() & set(ROLES.values()) == left, role

    assert node.role("kubelet").status == "ready"
    node.sh("systemctl is-enabled kubelet")
    node.start_pod()

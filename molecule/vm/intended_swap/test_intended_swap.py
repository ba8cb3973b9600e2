"""Swap that the kubelet is configured to use is no fault."""

from harness import Node
from testinfra.host import Host


def test_a_node_with_intended_swap_is_ready_and_keeps_it(node: Node, host: Host) -> None:
    node.sh("""
        mkswap /dev/vda2
        echo '/dev/vda2 none swap sw 0 0' >> /etc/fstab
        swapon --all
        printf 'failSwapOn: false\\nmemorySwap: {swapBehavior: LimitedSwap}\\n' >> /var/lib/kubelet/config.yaml
    """)
    assert node.restart_kubelet().up
    node.start_pod()
    audit = node.audit()
    assert audit.status == "ready"
    assert audit.ids("blocker") == set()
    run = node.remediate()
    assert (run.exit_code, run.changed) == (0, 0)
    assert host.file("/proc/swaps").contains("/dev/vda2")

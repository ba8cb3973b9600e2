"""The lab's own instruments: the other tests are only as good as these."""

import time

import pytest
from harness import Node
from lab.errors import LabError


def test_a_kubelet_that_dies_in_its_last_start_up_steps_is_not_taken_for_up(node: Node) -> None:
    node.sh("sysctl kernel.panic=0; echo 'protectKernelDefaults: true' >> /var/lib/kubelet/config.yaml")
    outcome = node.restart_kubelet()
    assert outcome.state == "exited"
    assert outcome.says("Started kubelet")
    assert outcome.says("invalid kernel flag: kernel/panic")


def test_a_pod_has_its_own_network(node: Node) -> None:
    node.start_pod()
    assert "veth" in node.sh("ip link show master cni0")


def test_no_pod_is_reported_where_the_runtime_cannot_run_one(node: Node) -> None:
    node.sh("rm /usr/lib/cni/bridge")
    with pytest.raises(LabError, match="did not start"):
        node.start_pod(timeout=10)


def test_the_clock_is_right_after_a_restore(node: Node) -> None:
    assert abs(float(node.sh("date +%s.%N")) - time.time()) < 5


def test_the_journal_can_be_emptied(node: Node) -> None:
    node.sh("systemctl stop kubelet")
    node.empty_journal()
    assert node.sh("journalctl --quiet --unit kubelet") == ""


def test_boot_arguments_arrive_through_grub(node: Node) -> None:
    node.sh("""sed -i 's/"quiet"/"quiet lab.marker"/' /etc/default/grub; update-grub""")
    node.reboot()
    assert "lab.marker" in node.sh("cat /proc/cmdline")


@pytest.mark.parametrize("minor", ["1.24", "1.29", "1.31"])
def test_other_kubelets_run_a_pod(node: Node, minor: str) -> None:
    node.use_kubelet(minor)
    assert f"v{minor}." in node.sh("kubelet --version")
    assert node.kubelet_outcome().up
    node.start_pod()

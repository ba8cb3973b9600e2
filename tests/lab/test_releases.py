"""Debian 13, and each line of containerd. The other tests have Debian 12 and containerd 1.6."""

import pytest
from harness import Fault, LookAlike, Node
from harness.faults import CONTAINERD_CONFIG as CONFIG
from harness.faults import FIVE_FAULTS, RESTART_CONTAINERD


def use(node: Node, debian: int, containerd: str) -> None:
    if containerd == "2.1":
        node.use_containerd(containerd)
    assert node.kubelet_outcome().up
    seen = node.audit()
    assert (seen.status, seen.report["findings"]) == ("ready", [])
    assert f"Linux {debian} " in seen.report["node"]["os"]
    assert seen.report["node"]["runtime"].replace(" v", " ").startswith(f"containerd {containerd}.")


@pytest.mark.parametrize(("debian", "containerd"), [(13, "1.7"), (13, "2.1")])
def test_five_faults_are_fixed_for_good_and_rolled_back(node: Node, debian, containerd) -> None:
    use(node, debian, containerd)
    for script in FIVE_FAULTS:
        node.sh(script)
    files = f"cat {CONFIG} /etc/fstab; ls /etc/sysctl.d /etc/modules-load.d /etc/tmpfiles.d"
    broken = node.sh(files)
    Fault("five", "", "unknown service runtime.v1.RuntimeService", "runtime.cri_disabled").prove(node)
    node.reboot()
    node.start_pod()
    again = node.remediate()
    assert (again.changed, again.report["findings"]) == (0, [])
    assert (node.playbook("kubeready.node.rollback").exit_code, node.sh(files)) == (0, broken)


@pytest.mark.parametrize("debian", [13])
def test_containerd_2_tells_its_driver_and_gets_its_last_good_file(node: Node) -> None:
    use(node, 13, "2.1")
    other_driver = "sed -i 's/cgroupDriver: systemd/cgroupDriver: cgroupfs/' /var/lib/kubelet/config.yaml"
    LookAlike("driver-from-cri", other_driver).prove(node)
    node.sh(f"containerd config migrate > /root/good.toml; cp /root/good.toml {CONFIG}; sleep 1; {RESTART_CONTAINERD}")
    assert node.remediate().report["findings"] == []
    cut_short = f"echo '[plugins.\"io.cont' >> {CONFIG}; {RESTART_CONTAINERD}"
    restored = f"cmp {CONFIG} /root/good.toml"
    Fault("cut-short", cut_short, "Error while dialing", "runtime.config_invalid", afterwards=restored).prove(node)


@pytest.mark.parametrize("debian", [13])
def test_debian_13_has_no_way_back_to_cgroup_v1(node: Node) -> None:
    node.use_kubelet("1.15")
    Fault("kubelet-1.15", "", "mountpoint for cpu not found", "cgroup.v2_unsupported", manual=True).prove(node)

"""Cgroup faults, and their fix through GRUB. Cases that need the same boot share it, since a reboot is slow."""

import pytest
from harness import Fault, LookAlike, NextBoot, Node
from harness.faults import swap_file
from harness.filesystems import BTRFS_WITHOUT_NODE
from lab.errors import LabError
from lab.machine import KubeletOutcome

CONFIG = "/var/lib/kubelet/config.yaml"
DROP_IN = "/etc/default/grub.d/zz-kubeready.cfg"
CONSENT = ["boot_args", "reboot"]


def hierarchy(node: Node) -> str:
    return node.sh("stat -f -c %T /sys/fs/cgroup").strip()


def test_an_old_kubelet_gets_cgroup_v1_and_then_misses_its_btrfs_device(node: Node) -> None:
    node.use_kubelet("1.15")
    fault = Fault("kubelet-1.15-on-v2", "", "mountpoint for cpu not found", "cgroup.v2_unsupported")
    fault.break_node(node)
    node.sh("systemctl stop kubelet")
    node.empty_journal()

    written = node.remediate(["boot_args"])
    assert written.changed > 0
    assert written.cause == "cgroup.v2_unsupported"
    assert "reboot is pending" in written.finding("cgroup.v2_unsupported")["summary"]
    assert "kubeready_allow=reboot" in written.output
    assert hierarchy(node) == "cgroup2fs"
    assert node.remediate(["boot_args"]).changed == 0

    rebooted = node.remediate(["reboot"])
    assert rebooted.status == "ready"
    assert hierarchy(node) == "tmpfs"
    outcome = node.kubelet_outcome()
    assert outcome.up, outcome
    assert not outcome.says("mountpoint for cpu not found")
    node.start_pod()

    says = "in cached partitions map"
    Fault("btrfs-without-its-device", BTRFS_WITHOUT_NODE, says, "rootfs.device_unknown", manual=True).prove(node)
    LookAlike("btrfs-with-its-device", "mknod /dev/loop0 b 7 0").prove(node)


def surviving_pod_is_spared(node: Node) -> None:
    """It outlives its kubelet. No reboot may end it while a second fault would keep that kubelet down."""
    started = node.boot_id()
    node.sh(swap_file("/swap.img") + "echo '/swap.img none swap sw' >> /etc/fstab")
    run = node.remediate(CONSENT, kubeready_skip="swap")
    assert (run.exit_code, node.boot_id()) == (2, started)
    assert "the kubelet would not come up: swap.active is not cleared" in run.output
    assert "RUNNING" in node.sh("ctr -n k8s.io tasks list")


def test_hybrid_cgroups_are_a_fault_only_for_a_kubelet_that_refuses_v1(node: Node) -> None:
    # As a cloud image does, this overwrites what /etc/default/grub sets.
    node.put("/etc/default/grub.d/50-cloud.cfg", "GRUB_CMDLINE_LINUX_DEFAULT=systemd.unified_cgroup_hierarchy=0\n")
    node.sh("update-grub")
    node.reboot()
    assert hierarchy(node) == "tmpfs"
    LookAlike("hybrid-on-1.34", "").prove(node)

    refuse = f"echo 'failCgroupV1: true' >> {CONFIG}"
    says = "configured to not run on a host using cgroup v1"
    Fault("fail-cgroup-v1", refuse, says, "cgroup.v1_unsupported").break_node(node)
    surviving_pod_is_spared(node)
    Fault("fail-cgroup-v1", "", says, "cgroup.v1_unsupported", allow=CONSENT).prove(node)
    assert hierarchy(node) == "cgroup2fs"


def runs_and_starts_no_pod(node: Node) -> None:
    assert node.kubelet_outcome().up
    with pytest.raises(LabError, match="CreatePodSandbox"):
        node.start_pod(timeout=25)


def restart_until_it_exits(node: Node) -> KubeletOutcome:
    """A kubelet whose slices lack a controller makes them anew, and then only logs what else would end it."""
    for _ in range(5):
        outcome = node.restart_kubelet()
        assert outcome.says("cpu.weight: no such file"), outcome
        if outcome.state == "exited":
            return outcome
    pytest.fail(f"the kubelet outlived every restart: {outcome}")


def test_controllers_that_the_next_boot_switches_off(node: Node) -> None:
    inject = """sed -i 's/"quiet"/"quiet cgroup_disable=cpu,memory,rdma"/' /etc/default/grub; update-grub"""
    NextBoot("cgroup-disable", inject, "cgroup.controller_missing", symptom=runs_and_starts_no_pod).prove(node)
    assert node.audit().cause == "cgroup.controller_missing"
    assert restart_until_it_exits(node).says("failed to update top level")
    assert node.audit().cause == "cgroup.controller_missing"

    files = "cat /boot/grub/grub.cfg /etc/default/grub.d/*"
    before = node.sh(files)
    assert node.remediate(CONSENT, check=True).exit_code == 0
    assert node.sh(files) == before

    assert node.remediate(CONSENT).status == "ready"
    assert [word for word in node.sh("cat /proc/cmdline").split() if "cgroup" in word] == ["cgroup_disable=rdma"]
    node.start_pod()


def test_someone_elses_pending_edit_is_not_activated(node: Node) -> None:
    node.sh("sed -i 's/console=ttyS0 //' /etc/default/grub")
    before = node.sh("cat /boot/grub/grub.cfg")
    result = node.module("boot_args", present=["systemd.unified_cgroup_hierarchy=0"])
    assert result["failed"]
    assert "lack console=ttyS0" in result["msg"]
    assert node.sh("cat /boot/grub/grub.cfg") == before
    assert not node.succeeds(f"test -e {DROP_IN}")

"""The filesystems under the kubelet and the runtime: their room, and whether cAdvisor knows them."""

import time

import pytest
from harness import Case, Fault, LookAlike, Node
from harness.filesystems import BTRFS_WITHOUT_NODE, kubelet_folder_on

# Between the 10% that the kubelet's folder needs and the 15% that the runtime's does.
LEAVE_12_PERCENT = "fallocate -l $(($(stat -f -c '(%a - %b * 12 / 100) * %S' /))) /filler\n"
EVICTS = "attempting to reclaim"
CASES = [
    Fault(
        "few-inodes",
        kubelet_folder_on("-t tmpfs -o size=64M,nr_inodes=1000 pool") + "touch /pool/{1..960}",
        'resourceName="inodes"',
        "storage.low",
        kubelet="up",
        manual=True,
    ),
    Fault(
        "no-inodes",
        kubelet_folder_on("-t tmpfs -o size=64M,nr_inodes=100 pool") + "touch /pool/{1..100} || true",
        "no space left on device",
        "storage.low",
        manual=True,
    ),
    Fault(
        "kubelet-on-ramfs",
        kubelet_folder_on("-t ramfs pool"),
        "could not find device in cached partitions map",
        "rootfs.device_unknown",
        manual=True,
    ),
    LookAlike("btrfs-without-its-device-on-1.34", BTRFS_WITHOUT_NODE),
]


@pytest.mark.parametrize("case", CASES)
def test_storage(node: Node, case: Case) -> None:
    case.prove(node)


def test_a_full_filesystem_is_named_and_the_users_files_stay(node: Node) -> None:
    Fault("disk-nearly-full", LEAVE_12_PERCENT, EVICTS, "storage.low", kubelet="up").break_node(node)
    size = node.sh("stat -c %s /filler")
    audit = node.audit()
    assert (audit.status, audit.cause) == ("blocked", "storage.low")
    run = node.remediate(["disk"])
    assert (run.exit_code, run.cause, node.sh("stat -c %s /filler")) == (2, "storage.low", size)


def test_one_eviction_threshold_switches_the_default_ones_off(node: Node) -> None:
    inject = LEAVE_12_PERCENT + "echo 'evictionHard: {memory.available: 50Mi}' >> /var/lib/kubelet/config.yaml"
    LookAlike("no-disk-threshold", inject).prove(node)
    assert not node.kubelet_outcome().says(EVICTS)


def test_a_hung_mount_costs_one_unknown(node: Node) -> None:
    # A FUSE mount whose server never answers.
    options = "fd=3,rootmode=40000,user_id=0,group_id=0"
    server = f"exec 3<>/dev/fuse; mount -ci -t fuse -o {options} hung /var/lib/containerd; exec sleep infinity"
    node.sh(f"modprobe fuse; systemd-run --unit hung sh -c '{server}'")
    node.wait_until("grep -q 'fuse hung' /proc/self/mountinfo")
    started = time.monotonic()
    audit = node.audit()
    assert time.monotonic() - started < 60
    assert audit.ids("unknown") == {"storage.low"}
    assert "/var/lib/containerd" in audit.finding("storage.low")["summary"]
    assert audit.ids("blocker") == set()

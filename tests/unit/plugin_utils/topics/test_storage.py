import os

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.topics.storage.probe import probe_root_device, probe_usage
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import judge
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from support.nodes import findings_of, saved_facts

GIB = 2**30


def disk(free_gib=50, inodes_free=500, apart=False, settings=None, **usage):
    """100 GiB and 1000 inodes. `apart` leaves the runtime on a healthy filesystem of its own."""
    facts = saved_facts()
    for folder in facts["sections"]["storage"][: 1 if apart else 2]:
        folder["usage"].update(point="/var", source="/dev/sdb", bytes=100 * GIB, inodes=1000, inodes_free=inodes_free)
        folder["usage"].update(bytes_available=free_gib * GIB, bytes_for_root=free_gib * GIB, **usage)
    facts["sections"]["kubelet"]["config"]["settings"].update(settings or {})
    return facts


@pytest.mark.parametrize(
    ("node", "severity"),
    [
        ({}, None),
        ({"free_gib": 17}, "warning"),
        ({"free_gib": 14}, "blocker"),
        ({"free_gib": 14, "apart": True}, None),
        ({"free_gib": 9, "apart": True}, "blocker"),
        ({"inodes_free": 49}, "blocker"),
        ({"inodes_free": 0, "inodes": 0}, None),
        ({"read_only": True}, "blocker"),
        ({"free_gib": 1, "settings": {"evictionHard": {"memory.available": "1Mi"}}}, None),
        ({"free_gib": 0, "settings": {"evictionHard": {}}}, "blocker"),
        ({"free_gib": 1, "settings": {"evictionHard": {}, "mergeDefaultEvictionSettings": True}}, "blocker"),
        ({"settings": {"evictionHard": {"nodefs.available": "100%"}}}, None),
        ({"settings": {"evictionHard": {"nodefs.available": "51Gi"}}}, "blocker"),
        ({"settings": {"evictionHard": {"nodefs.available": "51G"}}}, "warning"),
        ({"settings": {"evictionHard": {"nodefs.inodesFree": "1e3"}}}, "blocker"),
        ({"settings": {"evictionSoft": {"imagefs.available": "60%"}}}, "blocker"),
    ],
)
def test_room_against_the_effective_thresholds(node, severity):
    findings = findings_of(disk(**node), "storage.")
    assert [finding.severity for finding in findings] == ([severity] if severity else [])
    assert all("filesystem /var (/dev/sdb)" in finding.summary for finding in findings)


@pytest.mark.parametrize("lack", [{"free_gib": 9}, {"free_gib": 0}, {"inodes_free": 0}])
@pytest.mark.parametrize(
    ("holds_logs", "apart", "is_automatic"), [(True, True, True), (False, False, True), (False, True, False)]
)
def test_room_is_made_only_where_logs_or_images_are(lack, holds_logs, apart, is_automatic):
    [finding] = findings_of(disk(**lack, apart=apart, holds_logs=holds_logs), "storage.")
    assert (bool(finding.fix.remedies), "journals" in finding.fix.text) == (is_automatic, is_automatic)
    assert len(finding.fix.commands) == 1


@pytest.mark.parametrize(
    ("mounts", "is_linked", "holder"), [([], False, "/"), (["/var/log"], False, "/var/log"), ([], True, "/data")]
)
def test_which_filesystem_holds_the_logs(host, mounts, is_linked, holder):
    points = ["/", "/data", "/var/log/pods", *mounts]
    host.put("/proc/self/mountinfo", "".join(f"{n} 0 8:{n} / {at} rw - xfs /dev/a rw\n" for n, at in enumerate(points)))
    host.put("/data/log/pods/file")
    host.put("/var/file" if is_linked else "/var/log/pods/file")
    if is_linked:
        os.symlink(host.path("/data/log"), host.path("/var/log"))
    usages = [probe_usage(host, point) for point in points]
    assert {usage["point"] for usage in usages if usage["holds_logs"]} == {holder}


def test_k3s_has_thresholds_of_its_own():
    facts = disk(free_gib=9)
    facts["sections"]["kubelet"].update(distribution="k3s", config=None)
    assert findings_of(facts, "storage.") == []


def test_no_inodes_is_why_a_stopped_kubelet_would_not_start():
    facts = disk(inodes_free=0)
    facts["sections"]["kubelet"]["state"] = "stopped"
    assert judge(facts, Intent()).cause == "storage.low"


def test_a_filesystem_that_hangs_does_not_hide_the_other():
    facts = disk(free_gib=5)
    facts["sections"]["storage"][1].update(usage=None, error="no answer within 20 s")
    assert sorted(finding.severity for finding in findings_of(facts, "storage.")) == ["blocker", "unknown"]


def test_usage_is_that_of_the_mount_behind_a_link(host):
    host.put("/proc/self/mountinfo", "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 8:2 / /my\\040data rw - xfs /dev/b rw\n")
    os.symlink(host.put("/my data/k/file").parent, host.path("/kubelet"))
    usage = probe_usage(host, "/kubelet/not/yet")
    assert (usage["point"], usage["source"]) == ("/my data", "/dev/b")
    assert usage["bytes"] >= usage["bytes_available"] > 0


def on(host, kind, source, version, has_number=False, point="/var", **settings):
    """`has_number`: mountinfo shows the device number that the folder has, as it does for all but btrfs."""
    device = os.stat(host.root).st_dev
    number = f"{os.major(device)}:{os.minor(device)}" if has_number else "0:9999"
    host.put(
        "/proc/self/mountinfo", f"1 0 0:9998 / /run rw - tmpfs tmpfs rw\n2 1 {number} / {point} rw - {kind} {source} rw"
    )
    facts = saved_facts()
    facts["sections"]["rootfs"] = probe_root_device(host, "/var/lib/kubelet")
    facts["sections"]["kubelet"]["config"]["version"] = version
    facts["sections"]["kubelet"]["config"]["settings"].update(settings)
    return facts


@pytest.mark.parametrize(
    ("kind", "source", "version", "has_number", "is_fault"),
    [
        ("ext4", "/dev/root", "1.15.4", True, False),
        ("zfs", "tank/k8s", "1.15.4", True, False),
        ("btrfs", "/dev/loop10", "1.22.0", False, True),
        ("btrfs", "/dev/loop10", "1.23.0", False, False),
        ("overlay", "overlay", "1.15.4", True, True),
        ("overlay", "overlay", "1.34.3", True, False),
        ("tmpfs", "tmpfs", "1.15.4", True, True),
        ("tmpfs", "tmpfs", "1.34.3", True, False),
        ("ramfs", "none", "1.36.0", True, True),
        ("f2fs", "/dev/mmcblk0p2", "1.34.3", True, True),
        ("f2fs", "/dev/mmcblk0p2", "1.36.0", True, False),
    ],
)
def test_which_devices_cadvisor_finds(host, kind, source, version, has_number, is_fault):
    assert bool(findings_of(on(host, kind, source, version, has_number), "rootfs.")) == is_fault


@pytest.mark.parametrize(
    ("point", "version", "is_fault"), [("/var", "1.15.4", False), ("/", "1.15.4", True), ("/", "1.21.0", False)]
)
def test_a_subvolume_whose_device_is_there(host, point, version, is_fault):
    facts = on(host, "btrfs", "/dev/sda2", version, point=point)
    facts["sections"]["rootfs"]["enclosing"]["has_device_node"] = True
    assert bool(findings_of(facts, "rootfs.")) == is_fault


def test_a_kubelet_that_does_not_look(host):
    assert findings_of(on(host, "ramfs", "none", "1.34.3", localStorageCapacityIsolation=False), "rootfs.") == []


def test_a_guest_needs_the_device_from_its_host(host):
    facts = on(host, "btrfs", "/dev/loop10", "1.15.4")
    facts["sections"]["system"]["container"] = "lxc"
    [finding] = findings_of(facts, "rootfs.")
    assert finding.fix.where == "host"
    assert "lxc.mount.entry = /dev/loop10 dev/loop10 none bind,create=file" in finding.fix.text


@pytest.mark.parametrize(
    ("node", "bars"), [({"inodes_free": 0}, True), ({"read_only": True}, True), ({"free_gib": 9}, False)]
)
def test_a_disk_that_takes_no_new_file_bars_a_restart(node, bars):
    assert [finding.bars_restart for finding in findings_of(disk(**node), "storage.")] == [bars]

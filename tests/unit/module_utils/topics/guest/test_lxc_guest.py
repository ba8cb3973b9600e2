import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed
from ansible_collections.kubeready.node.plugins.module_utils.topics.guest import fix as lxc_guest
from ansible_collections.kubeready.node.plugins.module_utils.topics.guest.find import find_guest
from support.guests import configured, incus_guest, running_guest

CONFIG = "/var/lib/lxc/k8s1/config"
KMSG = "/dev/kmsg dev/kmsg none bind,create=file,optional 0 0"
PROXMOX = """#a note
arch: amd64
hostname: k8s1
parent: before
rootfs: local-lvm:vm-101-disk-0,size=32G
swap: 512
{more}
[before]
hostname: old
swap: 512
"""


@pytest.fixture
def lxc(host):
    running_guest(host)
    host.put("/usr/share/lxc/common.conf.d/devices.conf", "lxc.cgroup2.devices.deny = a\n")
    return host


def stop(host):
    host.programs["lxc-info"] = ""


def start(host):
    host.programs["lxc-info"] = "77\n"


@pytest.mark.parametrize(
    ("config", "added"),
    [
        (b"# caf\xe9\r\nlxc.include = /usr/share/lxc/common.conf.d/", ["", "mount", "allow"]),
        (b"lxc.cgroup2.devices.deny = a\nlxc.cgroup2.devices.allow=c 1:11 rwm\n", ["mount"]),
        (b"lxc.cgroup2.devices.deny = a\nlxc.mount.entry = /dev/kmsg dev/kmsg none bind\n", ["allow"]),
        # A first rule would shut out every other device.
        (b"lxc.uts.name = k8s1\n", ["mount"]),
        (b"lxc.cgroup2.devices.deny = a\nlxc.cgroup2.devices.deny =\n", ["mount"]),
    ],
)
def test_only_what_is_lacking_is_added_and_only_once(lxc, config, added):
    lines = {"": "\n", "mount": f"lxc.mount.entry = {KMSG}\n", "allow": "lxc.cgroup2.devices.allow = c 1:11 r\n"}
    file = lxc.put(CONFIG, config)
    assert configured(lxc, kmsg=True, check_mode=True)["changed"]
    assert file.read_bytes() == config
    assert configured(lxc, kmsg=True)["left"] == ["k8s1 gets /dev/kmsg at its next start"]
    assert file.read_bytes() == config + "".join(map(lines.get, added)).encode()
    assert not configured(lxc, kmsg=True)["changed"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"block_devices": ["/dev/sda"]}, "has no btrfs filesystem on '/dev/sda'"), ({"name": "../x"}, "not the name")],
)
def test_a_guest_gets_no_device_but_its_own(lxc, arguments, message):
    file = lxc.put(CONFIG, "")
    assert message in configured(lxc, kmsg=True, **arguments)["msg"]
    assert file.read_text() == ""


def test_a_guest_that_does_not_start_gets_its_old_configuration_back(lxc):
    file = lxc.put(CONFIG, "lxc.uts.name = k8s1\n")
    lxc.programs["lxc-stop"] = lambda argv: stop(lxc)
    lxc.programs["lxc-start"] = lambda argv: Completed(1, "", "no") if "swap" in file.read_text() else start(lxc)
    configured(lxc, hide_swap=True)
    assert "runs without them" in configured(lxc, hide_swap=True, restart=True)["msg"]
    assert file.read_text() == "lxc.uts.name = k8s1\n"
    assert [argv[0] for argv in lxc.ran if argv[0] in ("lxc-stop", "lxc-start")] == ["lxc-stop", *["lxc-start"] * 2]


@pytest.mark.parametrize(("part", "port"), [("etcd", 2379), ("kube-apiserver", 16443), ("dqlite", 19001)])
def test_a_restart_fails_if_a_part_of_the_control_plane_does_not_come_back(lxc, monkeypatch, part, port):
    monkeypatch.setattr(lxc_guest, "RESTART_SECONDS", -1)
    lxc.put(CONFIG, "")
    sockets = lxc.put("/proc/77/net/tcp", f"   0: 0100007F:{port:04X} 00000000:0000 0A 00000000:00000000\n")
    lxc.programs["lxc-stop"] = lambda argv: sockets.unlink() or stop(lxc)
    lxc.programs.update({"lxc-start": lambda argv: start(lxc), "lxc-attach": "degraded\n"})
    assert f"not all of {part} came back" in configured(lxc, hide_swap=True, restart=True)["msg"]


def test_an_ephemeral_guest_is_never_stopped(lxc):
    lxc.put(CONFIG, "lxc.ephemeral = 1\n")
    assert "would delete it" in configured(lxc, hide_swap=True, restart=True)["left"][0]


@pytest.mark.parametrize("name", ["101", "k8s1"])
def test_proxmox_gets_its_own_syntax_and_keeps_its_snapshots(lxc, name):
    file = lxc.put("/etc/pve/lxc/101.conf", PROXMOX.format(more=""))
    assert configured(lxc, name, kmsg=True, hide_swap=True)["changed"]
    added = f"lxc.mount.entry: {KMSG}\nlxc.cgroup2.devices.allow: c 1:11 r\nswap: 0\n"
    assert file.read_text() == PROXMOX.format(more=added).replace("swap: 512\n", "", 1)
    assert not configured(lxc, name, kmsg=True, hide_swap=True)["changed"]
    lxc.programs["pvesm"] = "Name Type Status Total Used Available %\nlocal-lvm lvmthin active 2048 1024 1024 50.00%\n"
    assert find_guest(lxc, name).pool() == {"name": "local-lvm", "bytes": 2**21, "free": 2**20}


@pytest.fixture
def ha_queue(lxc, monkeypatch):
    """`pct` only queues a command, and HA carries one out while we sleep."""
    queue = []

    def pct(argv):
        if argv[1] == "start" and lxc.programs["lxc-info"]:
            return Completed(255, "", "CT 101 already running")
        return queue.append({"shutdown": stop, "start": start}[argv[1]])

    lxc.put("/etc/pve/lxc/101.conf", PROXMOX.format(more=""))
    lxc.programs.update({"pct": pct, "lxc-attach": lambda argv: "running\n" * bool(lxc.programs["lxc-info"])})
    monkeypatch.setattr(lxc_guest.time, "sleep", lambda seconds: queue.pop(0)(lxc))
    return queue


def test_a_guest_under_ha_is_started_once_it_has_stopped(lxc, ha_queue):
    ha_queue.append(lambda host: host.put("/sys/fs/cgroup/guest/memory.swap.max", "0\n"))
    result = configured(lxc, "101", hide_swap=True, restart=True)
    assert (result.get("msg"), result["changes"][-1]) == (None, "restart 101")
    assert (ha_queue, lxc.programs["lxc-info"]) == ([], "77\n")
    assert [argv[1] for argv in lxc.ran if argv[0] == "pct"] == ["shutdown", "start"]


def test_a_stop_that_stays_queued_is_told(lxc, ha_queue, monkeypatch):
    monkeypatch.setattr(lxc_guest, "RESTART_SECONDS", -1)
    assert "look after 101, which may yet stop" in configured(lxc, "101", hide_swap=True, restart=True)["msg"]
    assert ha_queue == [stop]


def test_a_guest_that_proxmox_has_locked_is_left(lxc):
    lxc.put("/etc/pve/lxc/101.conf", PROXMOX.format(more="lock: backup\n"))
    assert "locked guest 101 (backup)" in configured(lxc, kmsg=True)["msg"]


def test_incus_keeps_the_raw_lines_of_a_profile(host):
    own = incus_guest(host, profile={"raw.lxc": "lxc.cap.drop="})
    result = configured(host, "team/k8s1", hide_swap=True)
    assert own == {"raw.lxc": "lxc.cap.drop=\nlxc.cgroup2.memory.swap.max = 0\n"}
    assert "its own copy" in result["notes"][0]
    assert [argv[2] for argv in host.ran if "set" in argv] == ["--project=team"]


def test_beside_a_memory_limit_incus_has_a_setting_for_swap(host):
    own = incus_guest(host, {"limits.memory": "4GiB"})
    configured(host, hide_swap=True)
    assert own == {"limits.memory": "4GiB", "limits.memory.swap": "false"}

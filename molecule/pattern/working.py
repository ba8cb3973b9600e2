"""What holds on a repaired node, read without the collection's help."""

from typing import Any

from testinfra.host import Host

# /run does not outlast a reboot.
BOOT_MARKER = "/run/before-reboot"


def assert_faults_are_gone(host: Host, expected: Any) -> None:
    assert host.check_output("stat -c '%F %t:%T' /dev/kmsg") == "character special file 1:b"
    assert host.sysctl("net.ipv4.ip_forward") == 1
    assert host.sysctl("net.bridge.bridge-nf-call-iptables") == 1
    assert host.file("/etc/containerd/config.toml").contains("SystemdCgroup = true")
    if "swap.active" in expected["findings"]:
        assert len(host.file("/proc/swaps").content_string.splitlines()) == 1
        assert host.file("/swap.img").exists

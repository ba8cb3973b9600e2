"""After one run of remediate."""

from typing import Any

from harness import Node
from pattern.working import BOOT_MARKER, assert_faults_are_gone
from testinfra.host import Host


def test_the_faults_are_gone(host: Host, expected: Any) -> None:
    assert host.file(BOOT_MARKER).exists
    assert_faults_are_gone(host, expected)


def test_a_new_pod_starts(node: Node, host: Host) -> None:
    name = node.start_pod()
    assert host.check_output("ls /var/log/pods").count(name) == 1

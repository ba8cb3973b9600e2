"""After a reboot of the repaired node."""

from typing import Any

from harness import Node
from pattern.working import BOOT_MARKER, assert_faults_are_gone
from testinfra.host import Host


def test_the_node_has_rebooted(host: Host) -> None:
    assert not host.file(BOOT_MARKER).exists


def test_the_faults_stay_gone(host: Host, expected: Any) -> None:
    assert_faults_are_gone(host, expected)


def test_a_new_pod_starts_and_the_audit_agrees(node: Node, expected: Any) -> None:
    node.start_pod()
    audit = node.audit()
    assert audit.status == "ready"
    assert (audit.ids("blocker") | audit.ids("warning")).isdisjoint(expected["findings"])

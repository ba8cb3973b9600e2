"""The guest has its /dev/kmsg, but the hypervisor does not let it open the device."""

from harness import Node
from lab.machine import close_connections


def test_the_audit_sends_the_operator_to_the_hypervisor(node: Node) -> None:
    close_connections()
    node.wait_for_boot()
    outcome = node.kubelet_outcome()
    assert outcome.state == "exited", outcome
    assert outcome.says("open /dev/kmsg: operation not permitted"), outcome
    audit = node.audit()
    assert audit.cause == "kmsg.unreadable"
    assert audit.finding("kmsg.unreadable")["fix"]["where"] == "host"

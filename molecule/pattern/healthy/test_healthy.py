"""Before any fault."""

from harness import Node


def test_the_kubelet_is_up_and_the_audit_agrees(node: Node) -> None:
    outcome = node.kubelet_outcome()
    assert outcome.up, outcome
    audit = node.audit()
    assert audit.exit_code == 0
    assert audit.ids("blocker") == set()
    assert audit.status == "ready"
    assert audit.cause is None

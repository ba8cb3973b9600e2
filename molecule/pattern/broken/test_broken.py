"""After the faults, before any fix."""

import json
from pathlib import Path
from typing import Any

from harness import Node
from lab.machine import Machine
from pattern.state import kernel_state, node_state


def test_the_real_kubelet_exits(node: Node, expected: Any) -> None:
    outcome = node.restart_kubelet()
    assert outcome.state == "exited", outcome
    assert outcome.says(expected["kubelet_says"]), outcome


def test_one_audit_finds_every_fault_and_changes_nothing(node: Node, expected: Any) -> None:
    before = node_state(node)
    audit = node.audit()
    assert audit.exit_code == 0
    assert audit.status == "blocked"
    assert audit.cause == expected["cause"]
    for finding_id in expected["findings"]:
        finding = audit.finding(finding_id)
        assert "now" in finding["when"]
        assert (finding["fix"]["where"], finding["fix"]["needs"]) == ("node", [])
    assert audit.ids("blocker") == {*expected["findings"], "kubelet.not_running"}
    assert audit.changed == 0
    assert node_state(node) == before


def test_check_mode_shows_the_plan_and_changes_nothing(node: Node, notes: Path) -> None:
    (notes / "vm_kernel.json").write_text(json.dumps(kernel_state(Machine())))
    before = node_state(node)
    plan = node.remediate(check=True)
    assert plan.exit_code == 0
    assert plan.changed > 0
    assert '-disabled_plugins = ["io.containerd.grpc.v1.cri"]' in plan.output
    assert node_state(node) == before

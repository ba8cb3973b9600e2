import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import Verdict, judge
from ansible_collections.kubeready.node.plugins.plugin_utils.model.findings import Finding, Fix, unknown
from ansible_collections.kubeready.node.plugins.plugin_utils.model.fixer import Remedy
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.access import DENIED
from ansible_collections.kubeready.node.plugins.plugin_utils.node.fixers import RESTART_KUBELET
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from ansible_collections.kubeready.node.plugins.plugin_utils.report import summary
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import audit_entry
from ansible_collections.kubeready.node.plugins.plugin_utils.report.gate import failure
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.swap.rules import ACTIVE
from support.nodes import saved_facts
from support.reports import entry_of


def lines_of(entries):
    return [line for _, lines in summary.blocks(entries) for line in lines]


def test_the_first_line_has_the_cause_and_evidence_and_fix_follow():
    lines = lines_of({"fine": entry_of("healthy"), "node-1": entry_of("swap_on")})
    assert lines[0] == "node-1: BLOCKED by swap.active: kubelet exits: swap is on (/swap.img) and failSwapOn is true"
    assert any(line.startswith("    - /etc/fstab:") for line in lines)
    assert any(line.startswith("    fix: ") for line in lines)
    assert lines[-2].startswith("fine: READY (kubelet 1.34.3, containerd 1.6")
    assert lines[-1] == "  proof: kubelet yes, runtime yes, Node Ready not looked at, new pod not looked at"


def test_remediate_is_suggested_only_where_it_has_work():
    assert "is automatic" in summary.next_step({"node-1": entry_of("swap_on")})
    assert summary.next_step({"node-1": entry_of("healthy")}) is None


def test_parts_of_one_finding_merge_under_the_gravest_and_without_secrets():
    later = Finding(ACTIVE, "warning", "returns", ["https://me:hunter2@proxy"], Fix("B."), ("next_boot",))
    now = Finding(ACTIVE, "blocker", "is on", ["\x1b[2Jfirst"], Fix("A.", "node", [Remedy(RESTART_KUBELET)]))
    line = "ansible-playbook --become kubeready.node.remediate --limit NODE"
    assert audit_entry(Verdict([later, now], [], "swap.active"), Node.unseen())["findings"] == [
        {
            "id": "swap.active",
            "severity": "blocker",
            "when": ["now", "next_boot"],
            "summary": "is on",
            "evidence": ["?[2Jfirst", "returns", "https://********@proxy"],
            "fix": {
                "where": "node",
                "needs": ["restart"],
                "text": "A. B.",
                "commands": [{"where": "controller", "command": f"{line} -e kubeready_allow=restart"}],
            },
        }
    ]


@pytest.mark.parametrize(
    ("severity", "fails_under"),
    [("blocker", ["blocker", "warning"]), ("unknown", ["blocker", "warning"]), ("warning", ["warning"]), ("info", [])],
)
def test_fail_on(severity, fails_under):
    verdict = Verdict([Finding(ACTIVE, severity, "", (), Fix(""))], [], None)
    assert [level for level in ("never", "blocker", "warning") if failure(verdict, level)] == fails_under


def test_a_topics_role_fails_on_its_own_findings_and_on_a_host_that_it_cannot_see():
    verdict = judge(saved_facts("swap_on"), Intent())
    assert failure(verdict, "blocker", {"kmsg.missing"}) is None
    assert failure(verdict, "blocker", {"swap.active"}).startswith("swap.active: ")
    assert failure(Verdict([unknown(DENIED, "no sudo")], [], None), "blocker", {"swap.active"})
    assert failure(None, "blocker", {"swap.active"})

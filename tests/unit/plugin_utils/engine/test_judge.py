"""Verdicts on whole nodes, as the lab saved them."""

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import (
    CHECKS,
    INSTALL_CHECKS,
    REBOOT_CHECKS,
    RULES,
)
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.gather import gather_facts
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import judge
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.model.version import Version
from ansible_collections.kubeready.node.plugins.plugin_utils.node.survey import Survey
from support.nodes import findings_of, saved_facts

FIVE = {"swap.active", "kmsg.missing", "runtime.cri_disabled", "modules.missing", "sysctl.network"}


def dying(facts, error):
    line = f'E1225 07:00:00.000000     812 run.go:72] "command failed" err="failed to run Kubelet: {error}"'
    facts["sections"]["kubelet"].update(state="crash_looping", log=[line])
    return facts


def test_a_healthy_node_is_ready_and_passes_every_check_that_applies():
    verdict = judge(saved_facts(), Intent())
    assert (verdict.status, verdict.cause, verdict.findings) == ("ready", None, [])
    assert {*FIVE, "kubelet.not_running"} <= set(verdict.passed)


def test_five_faults_show_in_one_audit_and_the_kubelets_first_failure_is_the_cause():
    verdict = judge(saved_facts("five_faults"), Intent())
    assert {finding.id for finding in verdict.findings if finding.blocks_now} == {*FIVE, "kubelet.not_running"}
    assert verdict.cause == "runtime.cri_disabled"
    assert not FIVE & set(verdict.passed)


def test_the_journal_outranks_the_usual_order():
    facts = dying(saved_facts("five_faults"), "running with swap on is not supported, please disable swap")
    assert judge(facts, Intent()).cause == "swap.active"


def test_the_cause_quotes_the_kubelet():
    [finding] = findings_of(saved_facts("swap_on"), "swap")
    assert finding.summary.startswith("kubelet exits: ")
    assert "running with swap on is not supported" in finding.evidence[-1]


def test_the_log_of_a_stopped_kubelet_is_history():
    facts = dying(saved_facts(), "inotify_init: too many open files")
    facts["sections"]["kubelet"]["state"] = "stopped"
    assert [finding.id for finding in findings_of(facts)] == ["kubelet.not_running"]


def test_a_fault_that_only_the_log_shows_is_still_the_cause():
    facts = dying(saved_facts(), "failed to validate kubelet configuration, error: invalid configuration: x is wrong")
    assert judge(facts, Intent()).cause == "kubelet.config_invalid"


def test_a_log_line_does_not_revive_a_fault_that_is_seen_to_be_gone():
    facts = dying(saved_facts(), "running with swap on is not supported, please disable swap")
    assert judge(facts, Intent()).cause == "kubelet.not_running"


def test_with_no_match_the_last_words_and_what_was_ruled_out_are_given():
    [finding] = findings_of(dying(saved_facts(), "the flux capacitor is empty"))
    assert finding.blocks_now
    assert "no known cause matches" in finding.summary
    assert "flux capacitor" in finding.evidence[-2]
    assert "swap.active" in finding.evidence[-1]


def test_a_start_up_fault_under_a_running_kubelet_is_a_warning_until_an_upgrade_restarts_it():
    facts = saved_facts()
    facts["sections"]["swap"] = saved_facts("swap_on")["sections"]["swap"]
    verdict = judge(facts, Intent())
    assert (verdict.status, verdict.cause) == ("ready", None)
    assert "will not survive its next restart" in verdict.findings[0].summary
    verdict = judge(facts, Intent(target=Version(1, 35)))
    assert (verdict.status, verdict.cause) == ("blocked", None)


@pytest.mark.parametrize("section", sorted(saved_facts()["sections"].keys() - {"changes"}))
def test_a_node_with_any_part_unread_is_not_ready(section):
    facts = saved_facts()
    del facts["sections"][section]
    facts["unknown"][section] = "no answer within 12 s"
    assert judge(facts, Intent()).status == "unknown"


def test_a_runtime_that_was_not_asked_is_not_ready():
    facts = saved_facts()
    facts["sections"]["runtime"].update(cri=None, unasked="no answer within 12 s")
    assert judge(facts, Intent()).status == "unknown"


def test_a_node_on_which_every_probe_fails_is_unknown_and_passes_nothing():
    facts = Survey(lambda requests: [{"error": "no answer"} for _ in requests]).complete(gather_facts)
    verdict = judge(facts, Intent())
    assert (verdict.status, verdict.passed) == ("unknown", [])


@pytest.mark.parametrize("state", ["running", "absent"])
def test_a_joined_node_that_lost_its_drop_in_or_its_unit_is_blocked(state):
    facts = saved_facts()
    facts["sections"]["kubelet_membership"] = True
    if state == "absent":
        facts["sections"]["kubelet"].update(state=state, config=None)
        facts["sections"]["kubelet"]["unit"]["installed"] = False
    assert judge(facts, Intent()).cause == "kubelet.config_missing"


def test_a_full_disk_explains_a_dead_runtime_and_a_merely_low_one_does_not():
    facts = saved_facts()
    runtime = facts["sections"]["runtime"]
    runtime["cri"].update(state="down", error="Connection refused", apis=[])
    runtime["services"]["containerd"]["unit"].update(active_state="failed", pid=0)
    for free, cause in [(2**20, "runtime.not_running"), (0, "storage.low")]:
        for folder in facts["sections"]["storage"]:
            folder["usage"].update(bytes_available=free, bytes_for_root=free)
        assert judge(facts, Intent()).cause == cause


def test_a_running_kubelet_whose_binary_is_gone_will_not_come_back():
    facts = saved_facts()
    facts["sections"]["kubelet"]["config"]["binary_found"] = False
    [finding] = findings_of(facts, "kubelet.not_running")
    assert (finding.severity, finding.stops_start) == ("warning", True)


@pytest.mark.parametrize(("age", "count"), [(4, 1), (4000, 0)])
def test_a_kubelet_that_keeps_dying_after_its_start_is_pointed_out(age, count):
    facts = saved_facts()
    facts["sections"]["kubelet"]["unit"].update(restarts=400, age=age)
    assert len(findings_of(facts)) == count


@pytest.mark.parametrize(("provider", "release"), [("aws", "1.27"), ("gce", "1.29")])
def test_the_release_that_drops_a_built_in_cloud_provider_is_named(provider, release):
    facts = saved_facts()
    config = facts["sections"]["kubelet"]["config"]
    config["version"] = "1.26.0"
    config["flags"].append({"name": "cloud-provider", "value": provider, "origin": "/etc/default/kubelet:1"})
    [finding] = findings_of(facts, "kubelet.config_invalid", target=Version(1, 30))
    assert finding.summary.startswith(f"kubelet {release} will not start")


def test_every_id_has_a_check_or_is_known_to_come_another_way():
    assert set(RULES) - {rule.id for check in (*CHECKS, *INSTALL_CHECKS, *REBOOT_CHECKS) for rule in check.rules} == {
        *("python.missing", "access.denied", "audit.timed_out", "audit.failed"),
        *("identity.duplicate", "clock.skew"),
        *("runtime.stuck", "runtime.apparmor_missing"),
        *("apiserver.name_unresolved", "apiserver.proxy_fails", "apiserver.name_uncertified"),
        *("identity.wrong_ca", "identity.rejected"),
        # From a log.
        *("cloud.provider_fails", "kubelet.panics", "systemd.too_old", "kernel.feature_missing", "etcd.wrong_member"),
        *("k3s.option_invalid", "k3s.token_invalid", "k3s.node_password", "datastore.unusable", "identity.join_token"),
        *("image.pull_fails", "image.wrong_architecture", "firewall.iptables_fails", "program.failing"),
    }

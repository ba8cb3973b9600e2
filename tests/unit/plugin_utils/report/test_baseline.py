import json
from xml.etree import ElementTree

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import read_options
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.session import Session
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.task import Task
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput
from ansible_collections.kubeready.node.plugins.plugin_utils.report.baseline import compared, with_baseline
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import unreachable_entry
from ansible_collections.kubeready.node.plugins.plugin_utils.report.files import write_reports
from ansible_collections.kubeready.node.plugins.plugin_utils.report.gate import entry_failure
from support.nodes import FIXTURES
from support.reports import WAIVER, entry_of, fleet, printed, swapping_facts, timed_out_facts

SWAP = ["swap.active", "kubelet.not_running"]
STATES = {
    "healthy": entry_of("healthy"),
    "down": entry_of("swap_on"),
    "warned": entry_of(swapping_facts()),
    "waived": entry_of(swapping_facts(), waivers={"swap.active": WAIVER}),
    "slow": entry_of(timed_out_facts()),
    "lost": unreachable_entry("Connection refused"),
    "unlisted": None,
}


@pytest.mark.parametrize(
    ("before", "now", "new", "gone", "fails"),
    [
        ("healthy", "down", SWAP, [], True),
        ("down", "down", [], [], False),
        ("down", "healthy", [], SWAP, False),
        ("unlisted", "down", SWAP, [], True),
        ("healthy", "warned", SWAP[:1], [], True),
        ("warned", "down", SWAP, [], True),
        ("down", "warned", [], SWAP[1:], False),
        ("waived", "warned", SWAP[:1], [], True),
        ("healthy", "waived", [], [], False),
        ("down", "slow", ["audit.timed_out"], [], True),
        ("slow", "healthy", [], ["audit.timed_out"], False),
        ("down", "lost", [], [], True),
        ("lost", "lost", [], [], False),
    ],
)
def test_what_is_new_and_what_is_gone(before, now, new, gone, fails):
    entry = with_baseline(STATES[now], STATES[before])
    assert (entry["baseline"]["new"], entry["baseline"]["gone"]) == (new, gone)
    assert bool(entry_failure(entry, "new")) is fails


def test_every_format_says_it(tmp_path):
    baseline = write_reports(tmp_path, {"a": STATES["healthy"], "b": STATES["down"]})
    entries = compared({"a": STATES["warned"], "b": STATES["healthy"]}, baseline)
    write_reports(tmp_path, entries)
    assert "  since the baseline: new swap.active" in printed(entries)
    assert "  since the baseline: was blocked; gone swap.active, kubelet.not_running" in printed(entries)
    many = printed({**fleet(), **entries})
    assert many[many.index("New since the baseline:") + 1] == "    swap.active (1 host: a)"
    assert "## Gone since the baseline\n\n- swap.active: b\n" in (tmp_path / "report.md").read_text()
    assert 'change{host="b",id="swap.active",change="gone"} 1' in (tmp_path / "metrics.prom").read_text()
    properties = ElementTree.parse(tmp_path / "junit.xml").iter("property")
    assert [each.get("value") for each in properties] == ["swap.active", "", "", ",".join(SWAP)]


def test_a_report_of_the_first_release_is_a_baseline():
    path = FIXTURES / "format-1/report.json"
    hosts = json.loads(path.read_text())["hosts"]
    name = next(name for name, entry in hosts.items() if entry["cause"])
    assert hosts[name]["cause"] in compared({name: STATES["healthy"]}, path)[name]["baseline"]["gone"]


def task_with(baseline, tmp_path):
    options = read_options({"kubeready_baseline": str(baseline)}.get, [])
    return Task("a", Session(None, options, "run"), RunStore(tmp_path / "store"), {}.get)


def test_a_run_may_write_over_its_baseline(tmp_path):
    write_reports(tmp_path, {"a": STATES["healthy"]})
    task_with(tmp_path, tmp_path)
    write_reports(tmp_path, {"a": STATES["down"]})
    assert task_with(tmp_path, tmp_path).report_look(STATES["down"])["report"]["baseline"]["new"] == SWAP


def test_a_missing_baseline_stops_a_task_before_its_work(tmp_path):
    with pytest.raises(BadInput, match=r"kubeready_baseline: .*report\.json cannot be read"):
        task_with(tmp_path, tmp_path)

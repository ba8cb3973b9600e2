import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import unreachable_entry
from ansible_collections.kubeready.node.plugins.plugin_utils.report.files import write_reports
from support.reports import entry_of, fleet, printed, swapping_facts, timed_out_facts

DRIVING = "\x1b]0;x\x07\x9b2J\r\u202e\u2028\x7f\nforged: READY"


def test_a_host_whose_probes_all_timed_out_takes_one_line():
    line, totals = printed({"slow": entry_of(timed_out_facts())})
    assert line.startswith("slow: UNKNOWN by audit.timed_out: ")
    assert totals == "1 host: 1 unknown"


@pytest.mark.parametrize("others", [{}, dict.fromkeys("abcdefghijk", entry_of("healthy"))])
def test_one_reason_for_many_unknowns_is_given_once(others):
    lines = printed({"odd": entry_of({**timed_out_facts(), "timed_out": []}), **others})
    assert sum("no answer within 12 s" in line for line in lines) == 1
    assert len(lines) < 10


def test_warnings_take_few_lines_beside_a_cause():
    blocked, warning = entry_of("swap_on"), entry_of(swapping_facts())["findings"][0]
    alone = printed({"a": blocked})
    blocked["findings"] += [{**warning, "id": f"minor.{number}"} for number in range(6)]
    added = [line for line in printed({"a": blocked}) if line not in alone]
    assert [line.partition(":")[0] for line in added] == [
        *(f"  also warning minor.{number}" for number in range(3)),
        "  also minor.3, minor.4, minor.5",
    ]
    assert sum("minor.0" in line for line in printed({**fleet(), "a": blocked})) == 1
    gated = printed({"a": {**blocked, "preflight": "stop"}})
    assert [line.split()[1] for line in gated if "minor" in line] == [f"minor.{number}:" for number in range(6)]
    assert len(gated) == len(printed({"a": {**entry_of("swap_on"), "preflight": "stop"}})) + 6


@pytest.mark.parametrize("others", [{}, fleet()])
def test_control_characters_from_any_source_stay_out(others, tmp_path):
    entry = entry_of("swap_on")
    entry["findings"][0].update(summary=DRIVING, evidence=[DRIVING])
    entry["findings"][0]["fix"].update(text="\x1b[2J", commands=[{"where": "node", "command": "ls \x1b[8m"}])
    entries = {DRIVING: entry, "lost": {**unreachable_entry(""), "error": DRIVING}, **others}
    assert all(line.isprintable() for line in printed(entries))
    write_reports(tmp_path, entries)
    for file in tmp_path.iterdir():
        assert set(file.read_bytes().decode()).isdisjoint("\x1b\x07\x9b\r\x7f"), file

import json
import re
from xml.etree import ElementTree

import jsonschema
import pytest
from ansible_collections.kubeready.node.plugins.filter.query import query
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput
from ansible_collections.kubeready.node.plugins.plugin_utils.report import junit, markdown
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import Entry, FindingEntry, Remediation
from ansible_collections.kubeready.node.plugins.plugin_utils.report.files import report_of, write_reports
from ansible_collections.kubeready.node.plugins.plugin_utils.report.merge import merge_files
from markdown_it import MarkdownIt
from support.playbooks import PROJECT
from support.reports import MARKUP, entry_of, fleet, with_markup

RECIPES = dict(re.findall(r"^\| ([^|`]+) \| `(.*hosts.*)` \|$", (PROJECT / "docs/reports.md").read_text(), re.M))


def test_the_report_fits_its_schema_which_knows_every_key(tmp_path):
    report = json.loads(write_reports(tmp_path, fleet()).read_text())
    schema = json.loads((tmp_path / "report.schema.json").read_text())
    jsonschema.validate(report, schema)
    for name, kind in (("host", Entry), ("finding", FindingEntry), ("remediation", Remediation)):
        assert set(schema["$defs"][name]["properties"]) == set(kind.__annotations__)
    report["hosts"]["node-1"]["findings"][0]["severity"] = "grave"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(report, schema)


def test_junit_fails_blockers_errs_on_the_unknown_and_skips_the_waived():
    suites = {suite.get("name"): suite for suite in ElementTree.fromstring(junit.render(fleet()))}
    results = {
        name: tuple(suite.get(key) for key in ("failures", "errors", "skipped")) for name, suite in suites.items()
    }
    assert [results[f"node-{number}"] for number in (2, 3, 4, 5, 10)] == [
        ("2", "0", "0"),
        ("0", "1", "0"),
        ("0", "1", "0"),
        ("0", "0", "1"),
        ("0", "0", "0"),
    ]
    assert int(suites["node-10"].get("tests")) == len(entry_of("healthy")["passed"])


def test_a_nodes_text_stays_text_in_junit_and_markdown():
    suite = ElementTree.fromstring(junit.render(with_markup()))[0]
    assert suite.get("name") == MARKUP
    assert MARKUP in suite.find("testcase/failure").text

    tokens = MarkdownIt().enable("table").parse(markdown.render(with_markup()))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    assert sum(MARKUP in child.content for child in inline) == 6
    assert "ordered_list_open" not in {token.type for token in tokens}


def test_the_recipes_of_the_manual():
    answers = {question: query(report_of(fleet()), recipe.replace(r"\|", "|")) for question, recipe in RECIPES.items()}
    assert answers.pop("Blocked hosts, with their causes")[-1] == ["node-2", "swap.active"]
    assert answers == {
        "Hosts with swap": ["node-1", "node-2", "node-5"],
        "Hosts that were not fully checked": ["node-3", "node-4"],
        "Hosts that a reboot would harm": ["node-5"],
        "Guests with work for their hypervisor": [[f"lxc-{number}", "pve3"] for number in range(1, 7)],
    }


def test_of_two_entries_for_a_host_the_newer_stands(tmp_path):
    for folder, state, time in (("a", "healthy", "2027-01-02T00:00:00Z"), ("b", "swap_on", "2027-01-01T00:00:00Z")):
        (tmp_path / folder).mkdir()
        write_reports(tmp_path / folder, {"shared": {**entry_of(state), "audited_at": time}, folder: entry_of(state)})
    windows = tmp_path / "b/report.json"
    windows.write_bytes(windows.read_text().replace("\n", "\r\n").encode("utf-16"))
    statuses = {name: entry["status"] for name, entry in merge_files([f"{tmp_path}/*"]).items()}
    assert statuses == {"a": "ready", "b": "blocked", "shared": "ready"}


@pytest.mark.parametrize(
    ("other", "statuses"), [("w-2", {"w-1": "blocked", "w-2": "ready"}), ("w-1", {"localhost": "ready"})]
)
def test_machines_that_audited_themselves_do_not_replace_each_other(tmp_path, other, statuses):
    for folder, state, hostname in (("a", "swap_on", "w-1"), ("b", "healthy", other)):
        (tmp_path / folder).mkdir()
        entry = entry_of(state)
        write_reports(tmp_path / folder, {"localhost": {**entry, "node": {**entry["node"], "hostname": hostname}}})
    assert {name: entry["status"] for name, entry in merge_files([f"{tmp_path}/*"]).items()} == statuses


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "nothing matches"),
        ('{"format": 1, "hos', "cannot be read as JSON"),
        ("[]", "is no report"),
        ('{"format": 2, "hosts": {}}', "has format 2"),
        ('{"format": 1, "hosts": {"a": {"status": "ready"}}}', "the entry of a is not whole"),
        (json.dumps(report_of({"a": {**entry_of("healthy"), "proof": {"kubelet": 7}}})), "has a damaged entry"),
        (json.dumps(report_of({"a": {**entry_of("healthy"), "audited_at": "today"}})), "has a damaged entry"),
    ],
    ids=range(7),
)
def test_what_is_no_report_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "r.json").write_text(content)
    with pytest.raises(BadInput, match=message):
        merge_files([str(tmp_path / "r.json")])

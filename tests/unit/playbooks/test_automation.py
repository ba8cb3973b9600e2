"""The playbooks as AWX runs them: under ansible-runner, in slices, with their counts as artifacts."""

import json
import os

import ansible_runner
import yaml
from support.playbooks import NO_PYTHON, OWN_ANSIBLE, PROJECT, command
from support.reports import MARKUP, with_markup


def run_slice(directory, hosts):
    directory.mkdir()
    return ansible_runner.run(
        private_data_dir=str(directory),
        playbook="kubeready.node.audit",
        inventory=hosts,
        extravars={"kubeready_report_dir": str(directory / "out")},
        envvars={"ANSIBLE_COLLECTIONS_PATH": f"{PROJECT}/.collections", "PATH": f"{OWN_ANSIBLE}:{os.environ['PATH']}"},
        quiet=True,
    )


def test_slices_under_ansible_runner_merge_into_one_report(tmp_path, closed_port):
    first = run_slice(tmp_path / "slice-1", f"a {NO_PYTHON}\nb {closed_port}\n")
    assert (first.status, run_slice(tmp_path / "slice-2", f"c {NO_PYTHON}\n").status) == ("successful", "successful")
    [stats] = [event["event_data"] for event in first.events if event["event"] == "playbook_on_stats"]
    assert stats["artifact_data"] == {"kubeready": {"blocked": 1, "unknown": 0, "unreachable": 1, "ready": 0}}
    assert "a: BLOCKED by python.missing" in "".join(event["stdout"] for event in first.events)

    (tmp_path / "third.json").write_text(json.dumps({"format": 1, "hosts": with_markup()}))
    variables = {
        "kubeready_reports": "slice-*/out, third.json",
        "kubeready_report_dir": "all",
        "kubeready_fail_on": "blocker",
        "kubeready_query": "values(hosts)[?cause=='python.missing'].name",
    }
    limited = ("-i", "x,y", "--limit", "y")
    merged = command(tmp_path, "ansible-playbook", "kubeready.node.merge", *limited, "-e", json.dumps(variables))
    assert (merged.returncode, "a: python.missing: Ansible finds" in merged.stdout) == (2, True), merged.stdout
    assert "4 hosts: 3 blocked, 1 unreachable" in merged.stdout
    assert json.dumps(["a", "c"], indent=2) in merged.stdout
    assert MARKUP in merged.stdout
    assert set(json.loads((tmp_path / "all/report.json").read_text())["hosts"]) == {"a", "b", "c", MARKUP}
    assert sorted(os.listdir(tmp_path / "all")) == sorted(os.listdir(tmp_path / "slice-1/out"))


def test_the_filter_works_in_a_play_and_templates_nothing(tmp_path):
    (tmp_path / "report.json").write_text(json.dumps({"format": 1, "hosts": with_markup()}))
    asked = "{{ lookup('file', 'report.json') | from_json | kubeready.node.query('values(hosts)[0].name') }}"
    done = command(tmp_path, "ansible", "localhost", "-m", "debug", "-a", json.dumps({"msg": asked}))
    assert MARKUP in done.stdout


def test_an_execution_environment_gets_every_library_of_the_controller():
    def libraries(path):
        return {
            line for line in (PROJECT / path).read_text().splitlines() if not line.startswith(("#", "ansible-core"))
        }

    stated = yaml.safe_load((PROJECT / "meta/execution-environment.yml").read_text())["dependencies"]["python"]
    assert libraries(stated) == libraries("requirements.txt")

import json

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.kubeready.node.plugins.filter.explain import explain
from support.logs import SWAP, failed_start, healthy_start, journal
from support.playbooks import NO_PYTHON, command

LOG = journal(failed_start(SWAP + " {{ 6 * 7 }}"))


def run_playbook(folder, *options, **variables):
    return command(folder, "ansible-playbook", "kubeready.node.explain", *options, "-e", json.dumps(variables))


@pytest.mark.parametrize("log", [LOG, LOG.encode("utf-16"), LOG.splitlines()], ids=["text", "bytes", "lines"])
def test_filter_takes(log):
    assert explain(log)["cause"] == "swap.active"


@pytest.mark.parametrize("value", [None, 7, {"stdout": LOG}], ids=["none", "number", "result"])
def test_filter_refuses(value):
    with pytest.raises(AnsibleFilterError, match="takes a log as text"):
        explain(value)


def test_playbook_prints_plain_lines_and_saves_the_verdict(tmp_path):
    (tmp_path / "kubelet.log").write_text(LOG)
    run = run_playbook(tmp_path, kubeready_log_file="kubelet.log", kubeready_report_dir="out/reports")
    assert run.returncode == 0
    assert "\nCause: swap.active: " in run.stdout
    assert "{{ 6 * 7 }}" in run.stdout
    assert json.loads((tmp_path / "out/reports/explain.json").read_text()) == explain(LOG)


def test_playbook_asks_for_the_file(tmp_path):
    run = run_playbook(tmp_path)
    assert run.returncode == 2
    assert "-e kubeready_log_file=" in run.stdout


def test_playbook_reads_several_files_once_under_a_limit(tmp_path):
    (tmp_path / "hosts.ini").write_text(f"a {NO_PYTHON}\nb {NO_PYTHON}\nc {NO_PYTHON}\n")
    (tmp_path / "old.log").write_text(journal(healthy_start()))
    (tmp_path / "present.log").write_text(LOG)
    run = run_playbook(tmp_path, "-i", "hosts.ini", "--limit=b,c", kubeready_log_file=["old.log", "present.log"])
    assert (run.returncode, run.stdout.count("Cause: swap.active")) == (0, 1)


def test_playbook_asks_the_chosen_hosts_when_it_gets_no_file(tmp_path):
    (tmp_path / "hosts.ini").write_text(f"a {NO_PYTHON}\nb {NO_PYTHON}\n")
    run = run_playbook(tmp_path, "-i", "hosts.ini", kubeready_hosts="b")
    assert (run.returncode, "fatal: [a]" in run.stdout, "fatal: [b]" in run.stdout) == (2, False, True)

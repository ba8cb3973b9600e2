"""Mitogen has a way of its own to start each kind of module."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.playbooks import THIS_MACHINE, command

STRATEGIES = Path(find_spec("ansible_mitogen").origin).parent / "plugins/strategy"
# Ansible deprecates every strategy that is not its own.
MITOGEN = f"strategy_plugins = {STRATEGIES}\nstrategy = mitogen_linear\ndeprecation_warnings = false\n"
FOUND = "ansible_connection=local ansible_python_interpreter=auto_silent"


def audit(directory, host, settings=""):
    directory.mkdir()
    (directory / "ansible.cfg").write_text(f"[defaults]\n{settings}")
    (directory / "hosts").write_text(f"here {host}\n")
    arguments = ("-i", "hosts", "kubeready.node.audit", "-e", "kubeready_report_dir=out", "-vvv")
    done = command(directory, "ansible-playbook", *arguments)
    assert done.returncode == 0, done.stdout
    entry = json.loads((directory / "out/report.json").read_text())["hosts"]["here"]
    findings = [(finding["id"], finding["severity"]) for finding in entry["findings"]]
    return done.stdout, (entry["status"], entry["cause"], findings, entry["passed"])


@pytest.mark.parametrize("host", [THIS_MACHINE, FOUND, "ansible_connection=local"], ids=["named", "auto", "unset"])
def test_an_audit_has_the_same_verdict_under_mitogen(tmp_path, host):
    printed, verdict = audit(tmp_path / "with", host, MITOGEN)
    assert "[mux " in printed
    assert verdict == audit(tmp_path / "without", host)[1]
    assert verdict[-1]

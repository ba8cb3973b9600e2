"""Mitogen has a way of its own to start each kind of module."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.playbooks import THIS_MACHINE, command

STRATEGIES = Path(find_spec("ansible_mitogen").origin).parent / "plugins/strategy"
# Ansible deprecates every strategy that is not its own.
MITOGEN = f"strategy_plugins = {STRATEGIES}\nstrategy = mitogen_linear\ndeprecation_warnings = false\n"
UNSET = f"ansible_connection=local ansible_interpreter_python_fallback=\"['{sys.executable}']\""
PYTHONS = {
    "named": THIS_MACHINE,
    "auto": f"{UNSET} ansible_python_interpreter=auto_silent",
    "templated": f'{UNSET} wanted=auto_silent ansible_python_interpreter="{{{{ wanted }}}}"',
    "unset": UNSET,
}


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


@pytest.mark.parametrize("host", PYTHONS.values(), ids=PYTHONS)
def test_an_audit_has_the_same_verdict_under_mitogen(tmp_path, host):
    printed, verdict = audit(tmp_path / "with", host, MITOGEN)
    printed_without, verdict_without = audit(tmp_path / "without", host)
    assert ("Using module file" in printed, "Using module file" in printed_without) == (False, True)
    assert verdict == verdict_without
    assert verdict[-1]

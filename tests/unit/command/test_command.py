"""`kubeready`, from its wheel. Only `audit` ever meets this machine; the others get hosts that they cannot enter."""

import json
import os
import pty
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner
from kubeready.__main__ import main
from kubeready.exits import exit_for
from support.playbooks import NO_PYTHON, PROJECT, command
from support.reports import with_markup

SWAP = 'E0102 10:00:00.000000 7 run.go:74] "command failed" err="running with swap on is not supported\x1b[2J"\n'
WORKS = 'I0102 10:00:00.000000 7 kubelet_node_status.go:76] "Successfully registered node" node="a"\n'


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip = ("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target")
    done = command(folder, "python", *pip, folder, PROJECT)
    assert done.returncode == 0, done.stdout
    return folder


@pytest.fixture
def kubeready(installed, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed))

    def kubeready(*arguments, **streams):
        streams = {"stderr": subprocess.PIPE, **streams}
        return command(tmp_path, "kubeready", *arguments, collections=None, programs=installed / "bin", **streams)

    return kubeready


def in_process(*arguments, text=""):
    return CliRunner().invoke(main, arguments, input=text)


def test_with_no_host_it_audits_this_machine_with_its_own_copy_of_the_collection(kubeready, tmp_path):
    stale = tmp_path / "home/collections/ansible_collections/kubeready/node/playbooks"
    stale.mkdir(parents=True)
    (stale / "audit.yml").write_text("[]")
    done = kubeready("audit", "--no-become", "--json", "--report-dir", "{{ out }}", "--", "--forks", "1")
    report = json.loads(done.stdout)
    assert list(report["hosts"]) == ["localhost"]
    assert report["hosts"]["localhost"]["passed"]
    assert done.returncode == {"ready": 0, "blocked": 1, "unknown": 3}[report["hosts"]["localhost"]["status"]]
    assert report == json.loads((tmp_path / "{{ out }}/report.json").read_text())


def test_a_terminal_gets_a_count_and_the_summary_with_no_banner(kubeready, tmp_path, closed_port):
    (tmp_path / "hosts.ini").write_text(f"a {NO_PYTHON}\nb {closed_port}\nc {NO_PYTHON}\n")
    screen, terminal = pty.openpty()
    done = kubeready("fix", "-i", "hosts.ini", "a", "b", "--plan", stderr=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        said = shown.read(2**16).decode()
    assert done.returncode == 1
    assert done.stdout.startswith("a: BLOCKED by python.missing")
    assert "2 hosts: 1 blocked, 1 unreachable" in done.stdout
    assert ("***" in done.stdout, "Error" in said, ": 1/2\r" in said) == (False, False, True)


def test_one_mistyped_host_among_several_is_an_error(kubeready, tmp_path):
    (tmp_path / "hosts.ini").write_text(f"node-7 {NO_PYTHON}\nnode-8 {NO_PYTHON}\n")
    done = kubeready("audit", "-i", "hosts.ini", "node-7", "nod-8")
    assert (done.returncode, done.stdout, "nod-8" in done.stderr) == (2, "", True)


def test_it_finishes_its_work_though_the_reader_of_its_output_has_left(kubeready, tmp_path):
    (tmp_path / "report.json").write_text(json.dumps({"format": 1, "hosts": with_markup()}))
    reader, writer = os.pipe()
    os.close(reader)
    kubeready("merge", "report.json", "-o", "out", stdout=writer, timeout=600)
    os.close(writer)
    assert (tmp_path / "out/report.json").exists()


def test_explain_does_not_load_ansible(installed, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed))
    traced = [sys.executable, "-X", "importtime", installed / "bin/kubeready", "explain"]
    done = subprocess.run(traced, input=SWAP, capture_output=True, text=True, check=False)
    assert done.stdout.startswith("Cause: swap.active")
    assert "$ kubeready fix NODE\n" in done.stdout
    assert "ansible" not in {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(("text", "exit_code"), [(WORKS, 0), (SWAP, 1), (" \n", 2), ("dear diary\n", 3)])
def test_explain_tells_the_outcomes_apart(text, exit_code):
    done = in_process("explain", text=text)
    assert (done.exit_code, "\x1b" in done.output) == (exit_code, False)


def test_why_prints_a_finding_lists_a_topic_and_names_the_likely_spelling():
    assert "$ kubeready fix NODE" in in_process("why", "swap.active").output
    assert "swap.active" in [entry["id"] for entry in json.loads(in_process("why", "Swap", "--json").output)]
    mistyped = in_process("why", "swap.activ")
    assert (mistyped.exit_code, "Did you mean swap.active?" in mistyped.output) == (2, True)


@pytest.mark.parametrize("arguments", [["fix"], ["rollback"], ["container-host"], ["fix", ""], ["fix", "-i", ""]])
def test_nothing_is_changed_without_naming_a_host(arguments, monkeypatch):
    monkeypatch.setattr("kubeready.playbooks.run_playbook", lambda *args, **kwargs: pytest.fail("it ran"))
    assert in_process(*arguments).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["fix", "a", "--only", ""], "only is given, and empty"),
        (["rollback", "a", "--run-id", ""], "run-id is given, and empty"),
        (["fix", "a", "--skip", "swap", "-e", "kubeready_skip=dns"], "sets kubeready_skip itself"),
        (["audit", "-e", "kubeready_hosts=a"], "sets kubeready_hosts itself"),
        (["preflight", "--", "-i", "hosts.ini"], "ahead of --"),
    ],
)
def test_what_would_be_dropped_or_widened_is_an_error(arguments, said, monkeypatch):
    monkeypatch.setattr("kubeready.runner._run_to_its_end", lambda *args: pytest.fail("it ran"))
    done = in_process(*arguments)
    assert (done.exit_code, said in done.output) == (2, True)


@pytest.mark.parametrize(
    ("statuses", "has_failed", "exit_code"),
    [
        (["ready"], False, 0),
        (["ready"], True, 1),
        (["unknown", "blocked"], False, 1),
        ([], True, 2),
        ([], False, 2),
        (["ready", "unknown"], False, 3),
        (["ready", "unreachable"], True, 3),
    ],
)
def test_only_ready_is_zero(statuses, has_failed, exit_code):
    assert exit_for(statuses, has_failed) == exit_code


def test_every_playbook_has_a_subcommand():
    playbooks = {path.stem.replace("_", "-") for path in (PROJECT / "playbooks").glob("*.yml")}
    assert set(main.commands) == (playbooks - {"select-hosts", "remediate"}) | {"fix", "why"}


def test_the_wheel_brings_every_library_of_the_controller():
    stated = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    needed = [line for line in (PROJECT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    assert set(needed) < set(stated)

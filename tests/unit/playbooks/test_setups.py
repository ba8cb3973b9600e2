"""The playbooks under users' own inventories and settings. Each run holds several oddities, since runs are slow.

No host that a fix is run on has a Python. A small callback stands in for that of ansible.posix.
"""

import json
import re
import subprocess
import sys

import pytest
import yaml
from ansible.parsing.vault import VaultLib, VaultSecret
from support.playbooks import KUBESPRAYS_ANSIBLE, NO_PYTHON, OWN_ANSIBLE, command

LOCKED = VaultLib().encrypt("secret: 1\n", VaultSecret(b"another team's")).decode()
ODD_NAMES = ["k8s worker 1", "rack-a,rack-b", "site:node", "!node", "node*"]
# What those names match when they are read as patterns.
BYSTANDERS = ["worker", "rack-a", "site", "node-9"]
UNREADABLE = {
    "no-address": ("ansible_host: '{{ address_of_mine }}'", "address_of_mine"),
    "no-version": ("kubeready_target_version: '{{ next_release }}'", "next_release"),
    "no-python": ("ansible_python_interpreter: '{{ venv }}/python'", "venv"),
    "no-plugin": ("ansible_connection: acme.net.telnet", "acme.net.telnet"),
    "locked-password": (f"ansible_become_password: !vault {json.dumps(LOCKED)}", "vault"),
    "locked-file": (LOCKED, "vault"),
}
JSON_CALLBACK = """
import json
from ansible.plugins.callback import CallbackBase

class CallbackModule(CallbackBase):
    CALLBACK_VERSION, CALLBACK_TYPE, CALLBACK_NAME = 2.0, "stdout", "json"

    def v2_playbook_on_stats(self, stats):
        self._display.display(json.dumps({"hosts": sorted(stats.processed)}))
"""
INSTALL = {"debug": {"msg": "installing {{ inventory_hostname }}"}}
ANSIBLES = pytest.mark.parametrize("programs", [OWN_ANSIBLE, KUBESPRAYS_ANSIBLE], ids=["own", "kubespray"])


@pytest.fixture
def run(tmp_path):
    """Each host comes with the text of its host_vars."""

    def run(playbook, nodes, *arguments, others=None, settings="", **where):
        (tmp_path / "host_vars").mkdir(exist_ok=True)
        for host, text in {**(others or {}), **nodes}.items():
            (tmp_path / f"host_vars/{host}.yml").write_text(text)
        everyone = {"hosts": dict.fromkeys(others or {}), "vars": dict(each.split("=") for each in NO_PYTHON.split())}
        inventory = {"all": {**everyone, "children": {"kube_node": {"hosts": dict.fromkeys(nodes)}}}}
        (tmp_path / "hosts.yml").write_text(yaml.safe_dump(inventory, sort_keys=False))
        (tmp_path / "ansible.cfg").write_text(f"[defaults]\n{settings}\n")
        if not isinstance(playbook, str):
            (tmp_path / "site.yml").write_text(json.dumps(playbook))
        name = f"kubeready.node.{playbook}" if isinstance(playbook, str) else "site.yml"
        options = ["-i", "hosts.yml", "-e", "kubeready_report_dir=out", *arguments]
        done = command(tmp_path, "ansible-playbook", name, *options, **where)
        report = tmp_path / "out/report.json"
        done.report = json.loads(report.read_text())["hosts"] if report.exists() else {}
        done.installed = set(re.findall(r'"installing (.+)"', done.stdout))
        done.summaries = re.findall(r"^\d+ hosts?: \d.*", done.stdout, re.M)
        return done

    return run


@pytest.mark.parametrize(
    ("playbook", "programs", "exit_code"),
    [("audit", OWN_ANSIBLE, 0), ("remediate", KUBESPRAYS_ANSIBLE, 2), ("rollback", OWN_ANSIBLE, 2)],
    ids=["audit", "remediate", "rollback"],
)
def test_the_report_has_the_chosen_hosts_exactly_each_with_its_reason(run, playbook, programs, exit_code):
    others = {"switch": "ansible_connection: acme.net.cli", "theirs": LOCKED, **dict.fromkeys(BYSTANDERS, "")}
    nodes = {**{host: text for host, (text, _) in reversed(UNREADABLE.items())}, **dict.fromkeys(ODD_NAMES, "")}
    done = run(playbook, nodes, "-e", "kubeready_hosts=kube_node", others=others, programs=programs)
    assert (done.returncode, sorted(done.report)) == (exit_code, sorted(nodes)), done.stdout
    assert done.summaries == ["11 hosts: 5 blocked, 6 unknown"]
    for host, (_, reason) in UNREADABLE.items():
        assert done.report[host]["status"] == "unknown"
        assert reason in done.report[host]["findings"][0]["summary"]
    assert [host for host in others if re.search(rf"^{host} +: ok=", done.stdout, re.M)] == []


def test_a_name_in_kubeready_hosts_is_that_host_and_the_json_callback_has_standard_output_to_itself(run, tmp_path):
    (tmp_path / "json.py").write_text(JSON_CALLBACK)
    variables = {"kubeready_hosts": "k8s worker 1", "kubeready_query": "keys(hosts)"}
    done = run(
        "audit",
        {"worker": "", "k8s worker 1": ""},
        *("-e", json.dumps(variables)),
        settings="stdout_callback = json\ncallback_plugins = .",
        stderr=subprocess.PIPE,
    )
    assert json.loads(done.stdout) == {"hosts": ["k8s worker 1"]}
    assert "k8s worker 1: BLOCKED" in done.stderr


@pytest.mark.parametrize(
    ("playbook", "arguments", "message"),
    [
        ("remediate", ["-e", "kubeready_allow=restart, drain"], "'drain' would be lost"),
        ("audit", ["--tags", "x"], "this playbook has no tags"),
        ("preflight", ["--skip-tags", "always"], "would check none"),
    ],
)
def test_what_ansible_would_drop_in_silence_is_an_error(run, playbook, arguments, message):
    done = run(playbook, {"a": ""}, *arguments)
    assert (bool(done.returncode), done.report) == (True, {})
    assert message in " ".join(done.stdout.split())


@ANSIBLES
def test_a_wrong_value_on_one_host_still_stops_all(run, programs):
    nodes = {"a": "", "b": "kubeready_allow: restrat", "c": UNREADABLE["no-address"][0]}
    done = run("remediate", nodes, programs=programs)
    assert "'restrat' is no consent word" in done.stdout
    assert (done.returncode, "PLAY [Fix the workers" in done.stdout) == (2, False)


def test_a_site_with_tags_a_host_that_failed_earlier_and_misspelt_variables(run):
    site = [
        {"hosts": "all", "gather_facts": False, "tags": "check", "tasks": [{"fail": {}, "when": "fails | d(false)"}]},
        {"import_playbook": "kubeready.node.audit", "tags": "check"},
        {"import_playbook": "kubeready.node.remediate", "tags": "fix"},
    ]
    slips = "kubeready_failon=blocker kubeready_network_plugin=calcio"
    done = run(site, {"a": "fails: true", "b": ""}, "--tags", "check", "-e", slips)
    said = " ".join(done.stdout.split())
    assert said.count("Did you mean kubeready_fail_on?") == said.count("Did you mean 'calico'?") == 1
    assert (list(done.report), "remediation" in done.report["b"]) == (["b"], False)


def test_connection_variables_of_all_may_rest_on_each_hosts_own(run, tmp_path):
    (tmp_path / "group_vars").mkdir()
    names = ("host", "user", "become_password", "pipelining", "remote_tmp")
    (tmp_path / "group_vars/all.yml").write_text("".join(f"ansible_{name}: '{{{{ own.{name} }}}}'\n" for name in names))
    own = dict(zip(names, ("127.0.0.1", "root", "secret", True, str(tmp_path)), strict=True))
    done = run("preflight", {"a": json.dumps({"own": own})})
    assert (done.returncode, done.summaries) == (0, ["1 host: 1 ready"]), done.stdout


def gated(form, strategy):
    install = {"hosts": "kube_node", "gather_facts": False, "strategy": strategy, "tasks": [INSTALL]}
    if form == "playbook":
        return [{"import_playbook": "kubeready.node.preflight"}, install]
    return [{**install, "pre_tasks": [{"import_role": {"name": "kubeready.node.preflight"}}]}, install]


@pytest.fixture
def slow_and_lost(tmp_path):
    """Its connection takes two seconds to fail, in which the others could be through the gate."""
    (tmp_path / "ssh").write_text(f"#!{sys.executable}\nimport time\ntime.sleep(2)\nraise SystemExit(255)\n")
    (tmp_path / "ssh").chmod(0o755)
    return f"ansible_connection: ssh\nansible_ssh_executable: {tmp_path}/ssh"


@pytest.mark.parametrize(
    ("form", "strategy", "programs"),
    [("playbook", "free", OWN_ANSIBLE), ("role", "free", KUBESPRAYS_ANSIBLE), ("role", "host_pinned", OWN_ANSIBLE)],
    ids=["playbook-free", "role-free", "role-host_pinned"],
)
def test_the_gate_holds_under_any_strategy(run, slow_and_lost, form, strategy, programs):
    nodes = {"k8s worker 1": "", "b": "", "c": slow_and_lost}
    done = run(gated(form, strategy), nodes, settings=f"strategy = {strategy}", programs=programs)
    assert (done.returncode, done.installed, done.summaries) == (2, set(), ["3 hosts: 1 unreachable, 2 ready"])


def test_the_role_lets_a_free_play_pass_unless_it_lacks_the_forks_to_hold_it(run):
    nodes = dict.fromkeys("abc", "")
    done = run(gated("role", "free"), nodes)
    assert (done.returncode, done.installed, done.summaries) == (0, set(nodes), ["3 hosts: 3 ready"])
    done = run(gated("role", "free"), nodes, "--forks", "2")
    assert (done.returncode, done.installed, "pass --forks 3" in done.stdout) == (2, set(), True)


def test_a_host_that_was_never_examined_must_not_reboot(run):
    done = run("reboot_check", {"locked": LOCKED, "b": ""})
    assert (done.returncode, done.report["locked"]["reboot_check"]) == (2, "stop")


def test_collect_fails_for_a_host_that_was_never_examined(run, tmp_path):
    """`b` is this machine, which `collect` only reads."""
    nodes = {"locked": LOCKED, "b": f"ansible_python_interpreter: {sys.executable}"}
    done = run("collect", nodes, "-e", f"kubeready_bundle_dir={tmp_path}")
    assert (done.returncode, (tmp_path / "b.tar.gz").exists()) == (2, True)
    assert re.search("fatal: .*locked", done.stdout)


@pytest.mark.parametrize(("form", "host"), [("playbook", "locked-file"), ("role", "no-address")])
def test_a_host_that_no_task_can_run_on_stops_the_gate(run, form, host):
    """In a play of the user's it fails as Ansible validates the role's arguments, ahead of our tasks."""
    done = run(gated(form, "linear"), {host: UNREADABLE[host][0], "b": ""})
    assert (done.returncode, done.installed, done.report[host]["preflight"]) == (2, set(), "stop")

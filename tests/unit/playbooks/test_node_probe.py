"""The module as Ansible pipes it to a node: one script, with its arguments inside."""

import json
import subprocess
import sys

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.node.files import content_of, probe_absent, probe_file
from ansible_collections.kubeready.node.plugins.module_utils.survey.request import request_for
from ansible_collections.kubeready.node.plugins.plugin_utils.ansible.probe_code import PROBE_ARGUMENTS
from support.playbooks import PROJECT, THIS_MACHINE, command

SCRIPT = (PROJECT / "plugins/modules/node_probe.py").read_text()


def run(folder, *requests, **changed):
    arguments = {"requests": requests, "timeout": 30, "patience": 9, "_ansible_no_log": True, **PROBE_ARGUMENTS}
    script = SCRIPT.replace("<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>", json.dumps({**arguments, **changed}))
    return json.loads(subprocess.check_output([sys.executable, "-S"], input=script, text=True, cwd=folder))


def test_it_needs_no_library_and_imports_nothing_from_the_working_folder(tmp_path):
    (planted := tmp_path / "json.py").write_text("raise SystemExit(3)\n")
    [answer] = run(tmp_path, request_for(probe_file, {"path": str(planted)}))["answers"]
    assert content_of(answer["value"]) == planted.read_bytes()


@pytest.mark.parametrize("text", ['"""', '""" + 1 / 0 #', '\\"""', "ends in \\", '"', "\n", "é", "{{ 1 }}"])
def test_text_from_a_node_stays_text_in_the_script(tmp_path, text):
    path = f"/nowhere/{text}"
    assert run(tmp_path, request_for(probe_absent, {"paths": [path]})) == {"answers": [{"value": [path]}]}


def test_a_python_that_ansible_would_refuse_is_refused(tmp_path):
    refusal = run(tmp_path, oldest_python=[3, sys.version_info.minor + 1])
    assert refusal == {"failed": True, "msg": "this ansible-core requires a newer Python on the node"}
    assert run(tmp_path, oldest_python=sys.version_info[:2]) == {"answers": []}


def test_it_answers_only_where_its_result_is_hidden(tmp_path):
    assert "internal" in run(tmp_path, _ansible_no_log=False)["msg"]
    (tmp_path / "hosts").write_text(f"here {THIS_MACHINE}\n")
    done = command(tmp_path, "ansible", "-i", "hosts", "here", "-m", "kubeready.node.node_probe")
    assert (done.returncode, "use kubeready.node.node_facts" in done.stdout) == (2, True)

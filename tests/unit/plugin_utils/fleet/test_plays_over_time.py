"""reboot_check, collect and replay, through ansible-playbook."""

import json

from support.nodes import FIXTURES
from support.playbooks import NO_PYTHON, THIS_MACHINE, command

PATCHING = """
- hosts: all
  gather_facts: false
  tasks:
    - ansible.builtin.import_role: {name: kubeready.node.reboot_check}
    - ansible.builtin.debug: {msg: REBOOTING}
      tags: reboot
"""


def play(directory, playbook, *options, **variables):
    variables = json.dumps({f"kubeready_{name}": str(value) for name, value in variables.items()})
    return command(directory, "ansible-playbook", playbook, "-e", variables, *options)


def hosts_in(folder):
    return json.loads((folder / "report.json").read_text())["hosts"]


def test_no_host_that_was_not_seen_gets_to_its_reboot(tmp_path, closed_port):
    inventory = f"a {NO_PYTHON}\nb {closed_port}\nc {THIS_MACHINE} kubeready_proxy_mode='{{{{ absent }}}}'\n"
    (tmp_path / "hosts.ini").write_text(inventory)
    (tmp_path / "patch.yml").write_text(PATCHING)
    done = play(tmp_path, "patch.yml", "-i", "hosts.ini", "--tags", "reboot", report_dir="out")
    assert (done.returncode, "REBOOTING" in done.stdout) == (2, False), done.stdout
    assert "a: BLOCKED, DO NOT REBOOT, by python.missing" in done.stdout
    statuses = [entry["status"] for entry in hosts_in(tmp_path / "out").values()]
    assert statuses == ["blocked", "unreachable", "unknown"]


def test_a_bundle_of_this_machine_replays_and_a_host_without_one_fails(tmp_path):
    (tmp_path / "hosts.ini").write_text(f"here {THIS_MACHINE}\nbare {NO_PYTHON}\n")
    collected = play(tmp_path, "kubeready.node.collect", "-i", "hosts.ini", bundle_dir="bundles", report_dir="then")
    assert (collected.returncode, "no bundle: Ansible finds no Python" in collected.stdout) == (2, True), (
        collected.stdout
    )
    assert [path.name for path in (tmp_path / "bundles").iterdir()] == ["here.tar.gz"]

    (tmp_path / "bundles/a.tar.gz").symlink_to(FIXTURES / "bundle-format-1.tar.gz")
    done = play(
        tmp_path, "kubeready.node.replay", bundle_dir="bundles", report_dir="now", baseline="then", fail_on="new"
    )
    assert (done.returncode, "a: swap.active: kubelet exits" in done.stdout) == (2, True), done.stdout
    then, now = hosts_in(tmp_path / "then")["here"], hosts_in(tmp_path / "now")["here"]
    assert (now["baseline"]["new"], now["baseline"]["gone"]) == ([], [])
    assert [now[key] for key in ("status", "cause", "passed")] == [then[key] for key in ("status", "cause", "passed")]

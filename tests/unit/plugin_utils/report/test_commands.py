import shlex
import subprocess

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.node.system import OPTIONAL_PROGRAMS
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import RULES
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import judge
from ansible_collections.kubeready.node.plugins.plugin_utils.model.command import on_node
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.commands import PROGRAM, spell
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from ansible_collections.kubeready.node.plugins.plugin_utils.report import markdown
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import audit_entry
from support.incidents import NAMES, saved_incident
from support.nodes import saved_facts

ON_EVERY_NODE = (
    "cat cd chmod cut date df du echo find grep head ls mkdir mktemp mount mv nproc sed sort tail touch uname uniq wc"
)
INTENT = Intent(host_name="node 7", reach=("-i", "my hosts.ini"))


def entry(name, programs):
    facts = saved_incident(name)["facts"]
    facts["sections"]["system"]["programs"] = list(programs)
    return audit_entry(judge(facts, INTENT), Node(facts, INTENT))


def lines(name, programs=OPTIONAL_PROGRAMS):
    return [each["command"] for each in entry(name, programs)["findings"][0]["fix"]["commands"]]


def test_every_rule_says_where_to_look_in_lines_that_a_shell_takes():
    assert [rule for rule in RULES.values() if not rule.commands] == []
    commands = [command for rule in RULES.values() for command in rule.commands]
    script = "\n".join(each["command"] for each in spell(commands, Node.unseen(INTENT)))
    subprocess.run(["sh", "-n"], input=script, text=True, check=True)
    used = {name for each in commands if each.where == "node" for name in PROGRAM.findall(each.template)}
    assert used - {*OPTIONAL_PROGRAMS, *ON_EVERY_NODE.split()} == set()


@pytest.mark.parametrize("name", NAMES)
def test_each_finding_has_commands_and_none_with_a_program_that_the_node_lacks(name):
    for finding in entry(name, ())["findings"]:
        assert finding["fix"]["commands"], finding
        on_the_node = [each["command"] for each in finding["fix"]["commands"] if each["where"] == "node"]
        assert {program for line in on_the_node for program in PROGRAM.findall(line)} <= set(ON_EVERY_NODE.split())


def test_an_automatic_fix_is_the_whole_line_with_its_limit_and_consent():
    assert lines("addresses-leaked") == [
        "ansible-playbook -i 'my hosts.ini' --become kubeready.node.remediate --limit 'node 7,'"
        " -e kubeready_allow=runtime_state"
    ]


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        (
            "apt-get",
            "dpkg -S '*bin/runc' | cut -d: -f1 | xargs -r dpkg-query -W -f '${Package}=${Version} '"
            " | xargs -r apt-get install -y --reinstall",
        ),
        ("dnf", "dnf reinstall -y $(rpm -qf --qf '%{NAME}' /usr/bin/runc)"),
    ],
)
def test_a_program_is_installed_again_by_the_nodes_package_manager(manager, line):
    assert lines("runc-removed", [manager]) == [line]


def test_no_half_of_a_procedure_is_given():
    assert ["&& mv " in line for line in lines("database-torn")] == [True]
    assert [line.split()[1] for line in lines("snapshots-deleted")] == ["drain", "stop", "uncordon"]
    assert not any("mv " in line for line in lines("database-torn", ["journalctl"]))


@pytest.mark.parametrize("value", ["a b", "$(reboot)", "'; reboot #", "{kubelet}", "`x`\n```"])
def test_a_value_from_the_node_stays_one_word(value):
    (spelled,) = spell([on_node("mount {}", value)], Node.unseen())
    assert shlex.split(spelled["command"]) == ["mount", value]


def test_a_command_cannot_end_its_block_in_markdown():
    reported = entry("chdir", OPTIONAL_PROGRAMS)
    reported["findings"][0]["fix"]["commands"][0]["command"] = "mkdir '\n```\n'"
    assert "    ``````sh\n    # on the node\n    mkdir '\n    ```\n    '\n" in markdown.render({"a": reported})


def test_what_only_a_hypervisor_can_fix_gives_its_plan_and_then_its_run():
    facts = saved_facts("swap_on")
    facts["sections"]["system"]["container"] = "lxc"
    intent = Intent(host_name="guest", hypervisor="metal")
    fix = audit_entry(judge(facts, intent), Node(facts, intent))["findings"][0]["fix"]
    line = "ansible-playbook --become kubeready.node.container_host --limit guest,metal"
    assert [each["command"] for each in fix["commands"]] == [f"{line} --check", line]

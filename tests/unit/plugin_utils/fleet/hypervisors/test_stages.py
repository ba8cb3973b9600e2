"""The role `container_host` from survey to verdict, with saved facts for a guest and a mock for its hypervisor."""

from unittest.mock import Mock

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import read_options
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.hypervisors import stages
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.hypervisors.stages import ContainerHost
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.roll import Roll
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.task import Task
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import Unreachable
from support.install import fresh_node


@pytest.fixture
def role(tmp_path):
    def role(host, answer, **variables):
        options = read_options(variables.get, [])
        session = Mock(options=options, run_id="run", check_mode=False, ask=Mock(side_effect=[answer]))
        return ContainerHost(Task(host, session, RunStore(tmp_path), variables.get))

    return role


def seen(container, members=None):
    return fresh_node(container=container), {"pid_namespace": "pid:[1]", "machine_id": "abc"}, {}, members


@pytest.mark.parametrize(
    ("container", "hypervisor", "fails"),
    [(None, None, False), (None, "a", False), (None, "pve", True), ("lxc", None, True)],
)
def test_only_a_machine_that_names_no_other_hypervisor_is_a_bystander(role, container, hypervisor, fails):
    result = role("a", seen(container), kubeready_container_host=hypervisor).survey(["a", "pve"])
    assert (result["hypervisor"], bool(result["failure"])) == ("", fails)


def test_a_lost_hypervisor_is_tried_once_and_fails_each_of_its_guests(role):
    for guest in "ab":
        assert role(guest, seen("lxc"), kubeready_container_host="pve").survey(["pve"])["hypervisor"] == "pve"
    for guest in "ab":
        role(guest, Unreachable(f"lost for {guest}")).prepare("ab")
    assert [role(guest, None).verify(Mock())["failure"] for guest in "ab"] == ["pve: lost for a"] * 2


@pytest.mark.parametrize(
    ("members", "ailment", "is_c_lost", "objection"),
    [
        (0, None, False, None),
        (0, "etcd: down", False, "b (etcd: down)"),
        (0, None, True, "c could not be audited"),
        (1, None, False, "an even number"),
        (2, None, False, "talks to 2 other hosts"),
    ],
)
def test_a_server_is_guarded_though_it_does_not_listen(
    role, tmp_path, monkeypatch, members, ailment, is_c_lost, objection
):
    monkeypatch.setattr(stages, "Hypervisor", hypervisor := Mock())
    for guest in "ab":
        role(guest, seen("lxc", members), kubeready_container_host="pve").survey(["pve"])
    role("c", Unreachable("off") if is_c_lost else seen("lxc"), kubeready_container_host="pve").survey(["pve"])
    Roll(RunStore(tmp_path)).note_ailment("b", ailment)
    role("a", None).prepare("abc")
    said = hypervisor.call_args.args[-1]["a"]
    assert objection in said if objection else said is None

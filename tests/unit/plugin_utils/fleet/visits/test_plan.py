import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import read_options
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.session import Session
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.selection import Inventory
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.task import Task
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.visits.plan import hosts_of_play, plan_run
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.visits.undoing import Undoing
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput

GROUPS = {"all": ["a", "b", "pve1", "pve2"], "kube_node": ["a", "b"]}


@pytest.fixture
def store(tmp_path):
    return RunStore(tmp_path)


@pytest.mark.parametrize(
    ("purpose", "limit", "selected"),
    [
        ("change", GROUPS["all"], ["a", "b"]),
        ("rollback", GROUPS["all"], ["a", "b", "pve1", "pve2"]),
        ("rollback", ["a", "pve1", "pve2"], ["a", "pve1"]),
        ("rollback", ["a"], ["a"]),
    ],
)
def test_a_rollback_takes_in_the_hypervisors_of_its_hosts_within_the_limit(store, purpose, limit, selected):
    hypervisors = {"a": "pve1", "b": "pve2"}
    inventory = Inventory(GROUPS, limit, lambda pattern, groups: groups[pattern], hypervisors.get, {}.get)
    plan_run(Task("a", Session(None, read_options({}.get, []), "run"), store, {}.get), inventory, purpose, False)
    assert hosts_of_play(store, "selected") == selected
    assert hosts_of_play(store, "ungrouped") == [host for host in selected if host in GROUPS["kube_node"]]
    assert hosts_of_play(store, "affected_guests") == hosts_of_play(store, "workers") == []


def test_a_rollback_refuses_an_unknown_run_and_warns_of_different_ones(store):
    undoing = Undoing(store)
    undoing.runs["a"].put(["r1", "r2"])
    assert undoing.confirm(None) is None
    undoing.runs["b"].put(["r1"])
    assert undoing.confirm(None).endswith("kubeready_run_id=r2")
    assert undoing.confirm("r1") is None
    with pytest.raises(BadInput, match="the latest are r1, r2"):
        undoing.confirm("r3")

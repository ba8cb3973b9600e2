import threading

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import read_options
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.roll import Roll, batch_sizes
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.selection import Selection
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput


@pytest.fixture
def roll(tmp_path):
    roll = Roll(RunStore(tmp_path))
    roll.begin([1], {"a": ["etcd"], "b": ["kube_control_plane"]})
    return roll


@pytest.mark.parametrize(
    ("variables", "hosts", "sizes"),
    [
        ({}, 500, [1, 5, 25]),
        ({"kubeready_allow": "drain"}, 500, [1, 5, 25]),
        ({"kubeready_allow": "drain"}, 30, [1, 3]),
        ({"kubeready_allow": "drain"}, 5, [1]),
        ({"kubeready_batch_size": 1}, 500, [1]),
        ({"kubeready_batch_size": " 20% "}, 500, [1, 5, 25, 100]),
    ],
)
def test_batches_grow_from_a_canary_to_the_bound(variables, hosts, sizes):
    assert batch_sizes(read_options(variables.get, []), hosts) == sizes


@pytest.mark.parametrize("size", [0, -1, "many", 2.5])
def test_a_wrong_batch_size_is_named(size):
    with pytest.raises(BadInput, match="kubeready_batch_size"):
        read_options({"kubeready_batch_size": size}.get, [])


def test_a_control_plane_that_is_down_goes_before_those_that_wait_for_it(roll):
    Selection(roll.store).hosts.put(["a", "b"])
    roll.enqueue("a", "control_planes", is_broken=False)
    roll.enqueue("b", "control_planes", is_broken=True)
    assert roll.queued("control_planes") == ["b", "a"]


def test_a_peer_that_was_not_asked_is_not_healthy(roll):
    roll.count_as_control_plane("c")
    roll.note_ailment("b", None)
    assert roll.ailments_beside("a") == {"b": None, "c": "not asked"}
    assert roll.ailments_beside("worker") is None
    roll.forget_ailments()
    assert roll.ailments_beside("c") == {"a": "not asked", "b": "not asked"}


@pytest.mark.parametrize("has_passed", [False, True])
def test_hosts_go_singly_until_a_canary_has_passed(roll, has_passed):
    def take_turn():
        with roll.turn():
            pass

    if has_passed:
        roll.pass_canary()
    second = threading.Thread(target=take_turn)
    with roll.turn():
        second.start()
        second.join(5 if has_passed else 0.2)
        assert second.is_alive() != has_passed
    second.join()


def test_a_batch_has_one_zone(roll):
    zones = {f"node-{number}": "ab"[number % 2] for number in range(14)}
    roll.begin([1, 5, 25], {})
    Selection(roll.store).hosts.put(list(zones))
    for host, zone in zones.items():
        roll.enqueue(host, "workers", is_broken=False, zone=zone)
    assert ("".join(zones[host] for host in roll.queued("workers")), roll.batches) == ("aaaaaaabbbbbbb", [1, 5, 1, 7])


@pytest.mark.parametrize(
    ("hosts", "sick", "most", "waits"),
    [(2, 2, None, False), (5, 3, None, True), (5, 3, 3, False), (20, 5, None, False), (500, 11, None, True)],
)
def test_many_hosts_with_one_symptom_are_left_alone(roll, hosts, sick, most, waits):
    Selection(roll.store).hosts.put(list(map(str, range(hosts))))
    for host in range(sick):
        roll.note_sickness(str(host), "node.not_ready")
    roll.note_sickness("other", "runtime.not_running")
    assert ("likely shared" in (roll.shared_sickness("0", most) or "")) == waits
    assert roll.shared_sickness("other", most) is None

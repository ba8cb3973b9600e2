import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.installers.barrier import Barrier
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.model.errors import BadInput


@pytest.fixture
def passes(tmp_path):
    def passes(host, point, batch="ab"):
        try:
            Barrier(RunStore(tmp_path), "play", batch, forks=2, patience=0).wait(host, point)
        except BadInput as error:
            assert "did not reach preflight" in str(error)
            return False
        return True

    return passes


def test_a_host_passes_only_once_the_other_has_come_as_far_also_the_second_time(passes):
    for _ in range(2):
        assert [passes("a", "examined"), passes("b", "judged"), passes("a", "judged")] == [False, False, True]


def test_a_host_that_failed_within_the_gate_still_holds_the_rest(passes):
    passes("a", "examined")
    assert not passes("b", "judged", batch="b")

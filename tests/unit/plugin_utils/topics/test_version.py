"""Past the newest release that the tables know."""

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.model.version import Version
from support.kernel import node_facts
from support.nodes import findings_of


def doubts(facts, **intent):
    return [(each.severity, each.subject, *each.when) for each in findings_of(facts, "version.too_new", **intent)]


@pytest.mark.parametrize(
    ("kubelet", "containerd", "programs"),
    [("1.36.9", "2.3.9", []), ("1.37.0", "2.3.9", ["Kubernetes"]), ("1.36.0", "2.4.0-rc.1", ["containerd"])],
)
def test_a_later_release_is_named(kubelet, containerd, programs):
    facts = node_facts("running", kubelet)
    facts["sections"]["runtime"]["config"]["version"] = containerd
    assert doubts(facts) == [("info", program, "now") for program in programs]


def test_so_is_one_that_is_yet_to_be_installed():
    assert doubts(node_facts("absent"), target=Version(1, 36)) == []
    assert doubts(node_facts("absent"), target=Version(1, 37)) == [("info", "Kubernetes", "target_version")]
    assert doubts(node_facts("absent"), variables={"kube_version": "v1.37.1"}) == [("info", "Kubernetes", "now")]

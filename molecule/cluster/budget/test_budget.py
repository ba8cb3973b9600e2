import json

from cluster.view import NODES

BUDGET = {
    "apiVersion": "policy/v1",
    "kind": "PodDisruptionBudget",
    "metadata": {"name": "keep-web"},
    "spec": {"minAvailable": 3, "selector": {"matchLabels": {"app": "web"}}},
}
# What the disruption controller would count.
STATUS = {"observedGeneration": 1, "disruptionsAllowed": 0, "currentHealthy": 3, "desiredHealthy": 3, "expectedPods": 3}


def test_a_budget_that_blocks_stops_the_run_and_is_named(cluster):
    starts = cluster.kubelet_starts()
    cluster.kubectl("create", "-f-", given=BUDGET)
    cluster.kubectl(
        "patch", "pdb/keep-web", "--subresource=status", "--type=merge", "-p", json.dumps({"status": STATUS})
    )
    run, hosts = cluster.run("remediate", kubeready_drain_timeout=12)
    cluster.kubectl("delete", "pdb/keep-web")

    assert run.exit_code == 2
    assert "PodDisruptionBudget default/keep-web forbids evicting default/web-lxc-node" in run.output
    assert {hosts[name]["remediation"]["withheld"] for name in NODES[1:]} == {
        "not reached: the run stopped at lxc-node"
    }
    assert (cluster.with_changed_files(), cluster.cordoned(), cluster.kubelet_starts()) == (set(), set(), starts)
    assert cluster.nodes_with_pods() == set(NODES)

import re

from cluster.view import CONTROL_PLANE, NODES


def test_the_next_run_resumes_and_rolls_over_the_rest(cluster):
    cluster.kubectl("cordon", "lxc-node-2")
    run, hosts = cluster.run("remediate")

    assert (run.exit_code, {entry["status"] for entry in hosts.values()}) == (0, {"ready"})
    assert re.findall(r"^changed: \[(.*)\]", run.output, re.MULTILINE) == list(NODES)
    assert hosts["lxc-node"]["remediation"]["changes"] == ["uncordon lxc-node"]
    verbs = [change.split()[0] for change in hosts[CONTROL_PLANE]["remediation"]["changes"]]
    assert verbs == ["cordon", "evict", "/var/lib/kubelet/config.yaml:", "restart", "uncordon"]
    assert (cluster.cordoned(), cluster.nodes_with_pods()) == ({"lxc-node-2"}, set())
    cluster.kubectl("uncordon", "lxc-node-2")
    cluster.start_pod("lxc-node-2")
    assert cluster.run("remediate")[0].changed == 0

import re

from cluster.view import CONTROL_PLANE, NODES


def test_a_control_plane_waits_for_the_health_of_the_others(cluster, tmp_path):
    """The second is outside the limit, and has no API server."""
    (tmp_path / "more.ini").write_text("[kube_control_plane]\nnode\nlxc-node-2\n")
    run, hosts = cluster.run("remediate", "-i", str(tmp_path / "more.ini"), "--limit", "node", kubeready_only="dns")
    [error] = hosts[CONTROL_PLANE]["remediation"]["errors"]
    assert "must be healthy first: lxc-node-2 (API server: nothing listens on port 6443)" in error
    assert (run.exit_code, run.changed) == (2, 0)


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


def test_a_dead_kubelet_is_cordoned_and_fixed_with_no_eviction(cluster):
    cluster.nodes["lxc-node-2"].sh("systemctl stop kubelet")
    run, hosts = cluster.run("remediate", "--limit", "lxc-node-2")
    done = hosts["lxc-node-2"]["remediation"]
    assert (run.exit_code, done["changes"]) == (
        0,
        ["cordon lxc-node-2", "start kubelet.service", "uncordon lxc-node-2"],
    )
    assert "a kubelet that is down cannot finish that" in run.output
    assert (cluster.cordoned(), cluster.nodes_with_pods()) == (set(), {"lxc-node-2"})

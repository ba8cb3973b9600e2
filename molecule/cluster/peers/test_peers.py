from cluster.view import CONTROL_PLANE


def test_a_control_plane_waits_for_the_health_of_the_others(cluster, tmp_path):
    """The second is outside the limit, and has no API server."""
    (tmp_path / "more.ini").write_text("[kube_control_plane]\nnode\nlxc-node-2\n")
    run, hosts = cluster.run("remediate", "-i", str(tmp_path / "more.ini"), "--limit", "node", kubeready_only="dns")
    [error] = hosts[CONTROL_PLANE]["remediation"]["errors"]
    assert "must be healthy first: lxc-node-2 (API server: nothing listens on port 6443)" in error
    assert (run.exit_code, run.changed) == (2, 0)

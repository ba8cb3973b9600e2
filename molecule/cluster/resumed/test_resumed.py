from cluster.view import CONTROL_PLANE

CORDON = ("patch", "node", CONTROL_PLANE, "--field-manager=kubeready", '--patch={"spec": {"unschedulable": true}}')
# The kubelet skips a manifest that holds no pod, so nothing comes to listen on this port.
MANIFEST = "/etc/kubernetes/manifests/kube-apiserver.yaml"


def test_a_control_plane_that_a_run_left_cordoned_goes_back_once_it_serves(cluster):
    server = cluster.nodes[CONTROL_PLANE]
    cluster.kubectl(*CORDON)
    server.put(MANIFEST, "# --secure-port=6444\n")
    run, hosts = cluster.run("remediate", "--limit", CONTROL_PLANE, kubeready_ready_timeout=10)
    server.sh(f"rm {MANIFEST}")
    [error] = hosts[CONTROL_PLANE]["remediation"]["errors"]
    assert "the control plane did not come back: API server: nothing listens on port 6444" in error
    assert (run.exit_code, cluster.cordoned()) == (2, {CONTROL_PLANE})

    run, hosts = cluster.run("remediate", "--limit", CONTROL_PLANE)
    assert (run.exit_code, hosts[CONTROL_PLANE]["remediation"]["changes"]) == (0, [f"uncordon {CONTROL_PLANE}"])
    assert cluster.cordoned() == set()

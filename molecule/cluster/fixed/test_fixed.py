def test_a_host_outside_the_limit_is_left_alone(cluster):
    run, _ = cluster.run("remediate", "--limit", "lxc-node-2,node")
    assert (run.exit_code, cluster.with_changed_files()) == (0, {"lxc-node-2", "node"})
    assert (cluster.cordoned(), cluster.nodes_with_pods()) == (set(), {"lxc-node"})
    cluster.start_pod("lxc-node-2")


def test_a_dead_kubelet_is_cordoned_and_fixed_with_no_eviction(cluster):
    cluster.nodes["lxc-node-2"].sh("systemctl stop kubelet")
    run, hosts = cluster.run("remediate", "--limit", "lxc-node-2")
    done = hosts["lxc-node-2"]["remediation"]
    assert (run.exit_code, done["changes"]) == (
        0,
        ["cordon lxc-node-2", "start kubelet.service", "uncordon lxc-node-2"],
    )
    assert "a kubelet that is down cannot finish that" in run.output
    assert (cluster.cordoned(), cluster.nodes_with_pods()) == (set(), {"lxc-node", "lxc-node-2"})

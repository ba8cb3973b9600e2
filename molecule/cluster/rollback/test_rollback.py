from cluster.view import NODES


def test_a_rollback_restores_every_file(cluster):
    assert cluster.with_changed_files() == set(NODES)
    run, hosts = cluster.run("rollback")
    assert run.exit_code == 0
    # The latest run on this one only started its kubelet.
    assert cluster.with_changed_files() == {"lxc-node-2"}
    for name in ("lxc-node", "node"):
        assert hosts[name]["cause"] == "dns.loop"
        assert hosts[name]["remediation"]["changes"][-3:] == [
            f"evict the pods of {name}",
            "restart kubelet.service",
            f"uncordon {name}",
        ]

    fixing_run = cluster.nodes["lxc-node-2"].sh("cd /var/lib/kubeready/undo; dirname $(grep -l resolvConf */log.jsonl)")
    assert cluster.run("rollback", kubeready_run_id=fixing_run.strip())[0].exit_code == 0
    assert (cluster.with_changed_files(), cluster.cordoned(), cluster.nodes_with_pods()) == (set(), set(), set())
    cluster.start_pod("lxc-node")

def test_a_rollback_restores_every_file(cluster):
    run, hosts = cluster.run("rollback")
    assert run.exit_code == 0
    # The latest run on this one only started its kubelet.
    assert cluster.with_changed_files() == {"lxc-node-2"}
    assert hosts["node"]["cause"] == "dns.loop"
    changes = hosts["node"]["remediation"]["changes"]
    assert changes[-3:] == ["evict the pods of node", "restart kubelet.service", "uncordon node"]

    fixing_run = cluster.nodes["lxc-node-2"].sh("cd /var/lib/kubeready/undo; dirname $(grep -l resolvConf */log.jsonl)")
    assert cluster.run("rollback", "--limit", "lxc-node-2", kubeready_run_id=fixing_run.strip())[0].exit_code == 0
    assert (cluster.with_changed_files(), cluster.cordoned()) == (set(), set())
    # With nothing to undo, it was not drained.
    assert cluster.nodes_with_pods() == {"lxc-node"}
    cluster.start_pod("lxc-node-2")

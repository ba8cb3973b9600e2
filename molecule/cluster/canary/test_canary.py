from cluster.view import CONFIG, NODES


def test_a_failed_canary_leaves_the_others_untouched(cluster):
    canary, starts = cluster.nodes["lxc-node"], cluster.kubelet_starts()
    canary.sh(f"chattr +i {CONFIG}")
    run, hosts = cluster.run("remediate")
    canary.sh(f"chattr -i {CONFIG}")

    assert run.exit_code == 2
    assert "immutable" in hosts["lxc-node"]["remediation"]["errors"][0]
    assert {hosts[name]["remediation"]["withheld"] for name in NODES[1:]} == {
        "not reached: the run stopped at lxc-node"
    }
    # It is as well as it was, so it is back in service.
    assert (cluster.with_changed_files(), cluster.cordoned(), cluster.kubelet_starts()) == (set(), set(), starts)
    assert cluster.nodes_with_pods() == set(NODES[1:])

from cluster.view import CONTROL_PLANE, NODES

CUT = "/run/systemd/system/kubelet.service.d/cut.conf"


def test_a_host_lost_in_its_fix_leaves_the_others_untouched(cluster):
    canary, starts = cluster.nodes["lxc-node"], cluster.kubelet_starts()
    canary.put(CUT, "[Service]\nExecStartPre=-/bin/sh -c 'systemctl stop ssh; pkill sshd'\n")
    canary.sh("systemctl daemon-reload")
    run, hosts = cluster.run("remediate")
    revive = f"rm {CUT}; systemctl daemon-reload; systemctl start ssh"
    cluster.nodes[CONTROL_PLANE].sh(f"lxc-attach lxc-node -- sh -c '{revive}'")

    assert (run.exit_code, hosts["lxc-node"]["status"]) == (2, "unreachable")
    assert "lost during the fix" in hosts["lxc-node"]["remediation"]["errors"][0]
    assert "lxc-node stays cordoned" in run.output
    assert {hosts[name]["remediation"]["withheld"] for name in NODES[1:]} == {
        "not reached: the run stopped at lxc-node"
    }
    assert (cluster.with_changed_files(), cluster.cordoned()) == ({"lxc-node"}, {"lxc-node"})
    assert [name for name, start in cluster.kubelet_starts().items() if start != starts[name]] == ["lxc-node"]
    assert cluster.nodes_with_pods() == set(NODES[1:])
    assert canary.kubelet_outcome().up

import re

from cluster.view import KUBECONFIG, NODES
from lab import vm


def test_the_plan_names_each_change_with_its_impact_and_consent(cluster):
    starts = cluster.kubelet_starts()
    run, hosts = cluster.run("remediate", "--check", "--diff")
    assert run.exit_code == 0
    for name in NODES:
        assert [
            (step["change"].split()[0], step["impact"], step["needs"]) for step in hosts[name]["remediation"]["plan"]
        ] == [
            ("cordon", "drain", ["drain"]),
            ("evict", "drain", ["drain"]),
            ("/var/lib/kubelet/config.yaml:", "kubelet restart", ["restart"]),
            ("restart", "kubelet restart", ["restart"]),
            ("uncordon", "drain", ["drain"]),
        ]
    assert "restart kubelet.service [kubelet restart; consent: restart]" in run.output
    assert (cluster.with_changed_files(), cluster.cordoned(), cluster.kubelet_starts()) == (set(), set(), starts)
    assert cluster.nodes_with_pods() == set(NODES)


def test_a_live_fix_drains_nothing(cluster):
    cluster.nodes["lxc-node-2"].sh("sysctl net.ipv4.ip_forward=0")
    run, hosts = cluster.run("remediate", "--limit", "lxc-node-2", kubeready_only="sysctl", kubeready_fail_on="never")
    assert (run.exit_code, hosts["lxc-node-2"]["remediation"]["changes"]) == (
        0,
        ["set net.ipv4.ip_forward = 1 (was 0)"],
    )
    assert cluster.nodes_with_pods() == set(NODES)


def test_a_drain_is_not_skipped_when_the_api_server_is_down(cluster, tmp_path):
    dead = tmp_path / "dead.conf"
    dead.write_text(re.sub(r"127\.0\.0\.1:\d+", f"127.0.0.1:{vm.forward(6444)}", KUBECONFIG.read_text()))
    run, hosts = cluster.run("remediate", "--limit", "lxc-node", kubeready_kubeconfig=str(dead))
    [error] = hosts["lxc-node"]["remediation"]["errors"]
    assert "the API server does not answer" in error
    assert (run.exit_code, run.changed) == (2, 0)

"""`container_host` on a guest that serves. The tests go on from each other, and only the last may restart it."""

import pytest
from cluster.view import CONFIG, CONTROL_PLANE
from lab.machine import close_connections

GUEST = "lxc-node-2"
SETTINGS = f"/var/lib/lxc/{GUEST}/config"
ETCD = "[Service]\nExecStart=/usr/bin/etcd --data-dir /run/etcd\n[Install]\nWantedBy=multi-user.target\n"
ETCD_LISTENS = "ss -Htln sport = 2379 | grep -q ."


@pytest.fixture
def guest(cluster):
    return cluster.nodes[GUEST]


def container_host(cluster, *options):
    variables = {"kubeready_container_host": CONTROL_PLANE, "kubeready_only": "kmsg"}
    run, hosts = cluster.run("container_host", "--limit", GUEST, *options, allow="reboot,drain", **variables)
    close_connections()
    return run, hosts[GUEST]["remediation"]


def assert_is_spared(cluster, guest, reason, *options):
    started = guest.boot_id()
    run, _ = container_host(cluster, *options)
    assert (guest.boot_id(), cluster.cordoned(), GUEST in cluster.nodes_with_pods()) == (started, set(), True)
    assert reason in run.output


def test_an_ephemeral_guest_is_not_drained_for_a_restart_that_cannot_be(cluster, guest):
    hypervisor = cluster.nodes[CONTROL_PLANE]
    guest.sh("umount --lazy /dev/kmsg; rm /dev/kmsg")
    hypervisor.sh(f"lxc-cgroup {GUEST} devices.deny 'c 1:11 r'; sed -i '/kmsg/d; /c 1:11/d' {SETTINGS}")
    hypervisor.sh(f"echo 'lxc.ephemeral = 1' >> {SETTINGS}")
    try:
        assert_is_spared(cluster, guest, "it is ephemeral")
    finally:
        hypervisor.sh(f"sed -i /ephemeral/d {SETTINGS}")


def test_a_control_plane_waits_for_the_health_of_the_others(cluster, guest, tmp_path):
    guest.put("/etc/systemd/system/etcd.service", ETCD)
    guest.sh("systemctl enable --now --quiet etcd")
    guest.wait_until(ETCD_LISTENS)
    (tmp_path / "more.ini").write_text(f"[kube_control_plane]\nlxc-node\n{GUEST}\n")
    reason = "must be healthy first: lxc-node (API server: nothing listens on port 6443)"
    assert_is_spared(cluster, guest, reason, "-i", str(tmp_path / "more.ini"))


def test_pods_that_outlive_their_kubelet_are_not_lost_to_a_restart(cluster, guest):
    guest.sh(f"cp {CONFIG} /root/config.yaml; echo 'maxPods: many' >> {CONFIG}")
    assert guest.restart_kubelet().state == "exited"
    try:
        assert_is_spared(cluster, guest, "its kubelet would not come back: kubelet.config_invalid")
    finally:
        guest.sh(f"cp /root/config.yaml {CONFIG}")


def test_a_guest_is_drained_around_its_restart(cluster, guest):
    # The hypervisor lends the device for one start, so that there is a kubelet to finish the evictions.
    hypervisor = cluster.nodes[CONTROL_PLANE]
    hypervisor.sh(f"lxc-cgroup {GUEST} devices.allow 'c 1:11 r'")
    guest.sh("mknod /dev/kmsg c 1 11")
    assert guest.restart_kubelet().up
    guest.sh("rm /dev/kmsg")
    hypervisor.sh(f"lxc-cgroup {GUEST} devices.deny 'c 1:11 r'")

    started = guest.boot_id()
    run, done = container_host(cluster)
    assert (run.exit_code, done["changes"]) == (
        0,
        [f"cordon {GUEST}", f"evict the pods of {GUEST}", f"on {CONTROL_PLANE}: restart {GUEST}", f"uncordon {GUEST}"],
    )
    assert (guest.boot_id() != started, guest.succeeds(ETCD_LISTENS)) == (True, True)
    assert (cluster.cordoned(), GUEST in cluster.nodes_with_pods()) == (set(), False)
    cluster.start_pod(GUEST)

"""The automatic fixes on the kubeadm cluster, each held to its consent, a new pod, a reboot and a rollback."""

import re

from harness.cluster import Cluster
from incidents import control_plane, worker
from lab import kubeadm
from lab.kubeadm import CONTROL_PLANE, WORKER

PKI = control_plane.PKI
LEAVES = "apiserver apiserver-kubelet-client apiserver-etcd-client front-proxy-client etcd/server etcd/peer"


def remediate(node, *options, **variables):
    return node.playbook("kubeready.node.remediate", f"--limit={node.name}", *options, **variables)


def withheld(node, consent, *ids, **variables):
    """Return the run, which may have made the fixes that take no consent."""
    run = remediate(node, **variables)
    assert not any(step["allowed"] and consent in step["needs"] for step in run.report["remediation"]["plan"])
    for finding_id in ids:
        line = run.finding(finding_id)["fix"]["commands"][0]["command"]
        assert re.search(rf"remediate --limit {node.name} -e kubeready_allow=\S*{consent}", line)
    return run


def cure(node, consent, *ids, options=()):
    run = remediate(node, *options, kubeready_allow=consent, kubeready_trial=True)
    done = run.report["remediation"]
    assert (run.exit_code, done["errors"], done["proved_by"]) == (0, [], ["fresh_ready", "new_pod"])
    assert set(ids) <= set(done["fixed"])
    assert remediate(node, kubeready_allow=consent).changed == 0
    return run


def survives_reboot(cluster, node):
    node.reboot()
    pods = []
    kubeadm.wait_for("the API server", lambda: pods.append(cluster.create_pod(node.name)) or pods[-1], 400)
    kubeadm.wait_for("a new pod", lambda: cluster.runs(pods[-1]), 300)


def rolled_back(node, run):
    """Return what it did and said."""
    undone = node.playbook(
        "kubeready.node.rollback", f"--limit={node.name}", kubeready_run_id=run.report["remediation"]["run_id"]
    )
    assert undone.exit_code == 0
    return undone.output


def test_what_pods_need_on_a_worker(cluster: Cluster) -> None:
    node, pod = cluster.worker, cluster.create_pod(WORKER)
    cluster.await_running(pod)
    address = kubeadm.get("pod", pod)["status"]["podIP"]
    node.sh(f"""{worker.leases(254)}
        ip -4 address flush dev cni0; ip address add 10.244.7.1/24 dev cni0
        {worker.TO_BE_PULLED}
        systemctl set-property containerd TasksMax=$(($(systemctl show containerd -P TasksCurrent) + 8))""")
    free = withheld(node, "runtime_state", "cni.addresses_leaked", "cni.bridge_address")
    # Meanwhile the kubelet may have deleted the pause image to make room.
    assert set(free.report["remediation"]["fixed"]) >= {"runtime.pause_missing", "unit.limit"}
    run = cure(node, "runtime_state", "cni.addresses_leaked", "cni.bridge_address")
    # Its lease names no sandbox any more, and it still has the address.
    assert node.succeeds(f"test -e {worker.LEASES}/{address} && ip route get {address} | grep -q cni0")
    assert kubeadm.get("pod", pod)["status"]["containerStatuses"][0]["restartCount"] == 0
    survives_reboot(cluster, node)
    assert node.sh("systemctl show containerd -P TasksMax").strip() == "infinity"
    assert re.search("(?s)cni0 keeps the address.*stay free|stay free.*cni0 keeps", rolled_back(node, run))
    assert re.search("(?s)zz-kubeready-limits.conf: remove.*stays: pods may use it", rolled_back(node, free))


def test_a_lost_configuration_and_a_proxy(cluster: Cluster) -> None:
    node, config = cluster.worker, "/var/lib/kubelet/config.yaml"
    assert remediate(node).changed == 0
    good = node.sh(f"cat {config}; echo 'maxPods: [' >> {config}")
    withheld(node, "restart", "kubelet.config_invalid")
    node.sh(f"rm {config}{worker.RESTART}")
    restored = cure(node, "", "kubelet.config_missing")
    assert node.sh(f"cat {config}") == good

    node.sh(f"""echo HTTPS_PROXY=http://10.0.3.1:3128 NO_PROXY=example.test | tr ' ' '\\n' > /etc/proxy.env
        {worker.drop_in("EnvironmentFile=/etc/proxy.env")}{worker.RESTART}""")
    assert node.kubelet_outcome().up
    withheld(node, "restart", "apiserver.proxy_fails")
    run = cure(node, "restart", "apiserver.proxy_fails")
    survives_reboot(cluster, node)
    assert node.succeeds("grep -qz NO_PROXY=example.test,10.0.2.15 /proc/$(pidof kubelet)/environ")
    rolled_back(node, run)
    rolled_back(node, restored)
    assert not node.succeeds(f"ls /etc/systemd/system/kubelet.service.d/zz-* || ls {config}")


def test_a_workers_certificate(cluster: Cluster) -> None:
    node = cluster.worker
    node.inventory = kubeadm.whole_inventory(node.scratch)
    tokens = kubeadm.must("-n=kube-system", "get", "secrets", "--output=name")
    worker.with_certificate(f"/O=system:nodes/CN=system:node:{WORKER}", -1)(cluster)
    assert withheld(node, "certs", "certs.expired").changed == 0
    run = cure(node, "certs", "certs.expired", options=["-vvvv"])
    assert not re.search(r"\b[a-z0-9]{6}\.[a-z0-9]{16}\b|PRIVATE KEY", run.output)

    node.sh(f"rm {worker.CLIENT} /etc/kubernetes/kubelet.conf{worker.RESTART}")
    cure(node, "certs", "kubelet.config_missing")
    worker.from_another_ca(cluster)
    assert node.kubelet_outcome().up
    run = cure(node, "certs", "identity.wrong_ca")
    assert kubeadm.must("-n=kube-system", "get", "secrets", "--output=name") == tokens
    assert not node.succeeds("ls /etc/kubernetes/bootstrap-kubelet.conf")
    assert "kubelet.conf stays as it is" in rolled_back(node, run)
    survives_reboot(cluster, node)


def ending(days, names):
    return f"""cd {PKI}; for name in {names}; do
        ca=ca; [[ $name != *etcd* ]] || ca=etcd/ca; [[ $name != front* ]] || ca=front-proxy-ca
        openssl x509 -in $name.crt -x509toreq -key $name.key -copy_extensions copy |
            openssl x509 -req -CA $ca.crt -CAkey $ca.key -days {days} -copy_extensions copy > new
        mv new $name.crt
    done"""


def test_a_control_planes_certificates(cluster: Cluster) -> None:
    node = cluster.control_plane
    node.sh(f"{ending(5, 'apiserver')}; mv {PKI}/ca.key /root")
    refused = remediate(node, kubeready_allow="certs,restart")
    assert (refused.changed, "it is not on this node" in refused.finding("certs.expired")["fix"]["text"]) == (0, True)
    node.sh(f"mv /root/ca.key {PKI}")
    assert withheld(node, "restart", "certs.expired", kubeready_allow="certs").changed == 0
    run = cure(node, "certs,restart", "certs.expired", options=["-vvvv"])
    assert "PRIVATE KEY" not in run.output
    assert {f"restart {name}" for name in ("etcd", "kube-scheduler")} <= set(run.report["remediation"]["changes"])

    node.sh(ending(-1, LEAVES))
    node.sh(f"""openssl req -new -key {worker.CLIENT} -subj /O=system:nodes/CN=system:node:{CONTROL_PLANE} |
            openssl x509 -req -CA {PKI}/ca.crt -CAkey {PKI}/ca.key -days -1 > /run/old
        openssl pkey -in {worker.CLIENT} >> /run/old; cp /run/old {worker.CLIENT}{worker.RESTART}""")
    assert withheld(node, "certs", "certs.expired").changed == 0
    run = cure(node, "certs", "certs.expired")
    assert f"{PKI}/apiserver.crt stays as it is" in rolled_back(node, run)
    survives_reboot(cluster, node)


HOG = """
import socket, threading, time
files = [open("/dev/null") for _ in range(9000)]
for port in range(20000, 23000):
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"", ("127.0.0.1", port))
threading.stack_size(2**16)
for _ in range(1500):
    threading.Thread(target=time.sleep, args=(9999,)).start()
open("/run/hogging", "w")
"""
NEARLY_USED_UP = """
    sysctl net.netfilter.nf_conntrack_udp_timeout=3000
    systemd-run -u hog -p LimitNOFILE=20000 -p TasksMax=2000 python3 /run/hog
    until [[ -e /run/hogging ]]; do sleep 1; done
    sysctl kernel.threads-max=$(($(cut -d/ -f2 /proc/loadavg | cut -d' ' -f1) * 108 / 100))
    sysctl fs.file-max=$(($(cut -f1 /proc/sys/fs/file-nr) * 108 / 100))
    sysctl net.netfilter.nf_conntrack_max=$(($(sysctl -n net.netfilter.nf_conntrack_count) * 106 / 100))
"""


def test_a_full_disk_and_the_kernels_limits(cluster: Cluster) -> None:
    node = cluster.control_plane
    node.put("/run/hog", HOG)
    node.sh(f"""{worker.PLAIN_HTTP}{NEARLY_USED_UP}
        mkdir /var/log/audit; echo x | tee /var/log/audit/audit.log.1 /var/log/held.log.1 /var/log/present.log
        systemd-run tail -f /var/log/held.log.1
        # journald keeps the file that it rotated last open, and a file in use stays.
        journalctl --rotate; systemctl restart systemd-journald
        fallocate -l $(($(stat -f -c '%a * %S' /) - 50000000)) /var/log/big.log.2.gz""")
    free = withheld(node, "disk", "storage.low")
    # Meanwhile the kubelet may have deleted the pause image to make room.
    assert set(free.report["remediation"]["fixed"]) >= {"pids.exhausted", "files.exhausted", "conntrack.full"}
    assert "kernel.threads-max was used up by python3" in free.output
    node.sh("systemctl stop hog")
    run = cure(node, "disk", "storage.low")
    assert re.search("old journal files.*delete 1 rotated logs", "".join(run.report["remediation"]["changes"]))
    assert node.sh("find /var/log/journal -name '*@*'") == ""
    assert node.succeeds("ls /var/log/audit/audit.log.1 /var/log/held.log.1 /var/log/present.log")
    assert "this cannot be undone" in rolled_back(node, run)
    # To make room, the kubelet deletes the test pod's image, which no registry has.
    node.run_script("import-pod-image.sh")
    survives_reboot(cluster, node)
    assert node.sh("sysctl -n kernel.threads-max").strip() == "262144"
    assert "90-kubeready.conf: remove" in rolled_back(node, free)


def test_an_unused_image_goes_only_if_it_can_be_pulled_again(cluster: Cluster) -> None:
    node, name = cluster.worker, "registry.lab:5000/spare"
    node.sh(f"""cd $(mktemp -d); echo spare > file; tar -cf layer.tar file
        layer=sha256:$(sha256sum layer.tar | cut -d' ' -f1)
        echo '{{"architecture": "amd64", "os": "linux", "rootfs": {{"type": "layers", "diff_ids": ["'$layer'"]}}}}' > c
        echo '[{{"Config": "c", "RepoTags": ["{name}:1"], "Layers": ["layer.tar"]}}]' > manifest.json
        tar -c c manifest.json layer.tar | ctr -n k8s.io images import -
        digest=$(ctr -n k8s.io images list name=={name}:1 | grep -o 'sha256:[0-9a-f]*')
        ctr -n k8s.io images tag {name}:1 {name}@$digest""")

    def removed():
        result = node.module("disk_space", free_bytes=2**50, socket="/run/containerd/containerd.sock")
        assert "still lacks" in result["left"][0]
        return [change for change in result["changes"] if "image" in change]

    node.sh(worker.PLAIN_HTTP)
    assert removed() == []
    node.sh(f"ctr -n k8s.io images push --plain-http {name}:1")
    assert removed() == [f"remove the unused image {name}:1"]
    cluster.start_pod(WORKER)

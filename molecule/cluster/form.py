"""Makes the VM a control plane, with two LXC guests as workers. Each has a fault whose fix restarts its kubelet."""

import time
from pathlib import Path

from lab import kubeadm, vm
from lab.guests import start_bridge, start_worker
from lab.machine import Machine
from lab.paths import PACKAGE
from support.pki import embedded, issue, kubeconfig

from .view import CONTROL_PLANE, KUBECONFIG, NODES, WORKERS, Cluster

CA = issue("kubernetes")
# No pod can reach a server on loopback. The fix points resolvConf at resolved's list of real ones.
DNS_LOOP = """
mkdir -p /etc/systemd/resolved.conf.d; printf '[Resolve]\\nDNS=10.0.2.3\\n' > /etc/systemd/resolved.conf.d/lab.conf
systemd-sysusers; systemctl daemon-reload; systemctl enable --quiet systemd-resolved; systemctl restart systemd-resolved
ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf
"""


def start_api_server(server):
    for program in ("etcd", "kube-apiserver"):
        vm.install(program)
    server.put("/root/ca.crt", CA.crt)
    server.put("/root/api.pem", issue("kube-apiserver", CA, names=["10.0.2.15", "10.0.3.1", "127.0.0.1"]).both)
    server.run_script("start-api-server.sh")
    admin = embedded(issue("admin", CA, group="system:masters"))
    server.put("/root/admin.conf", kubeconfig("https://127.0.0.1:6443", CA, admin))


def connect():
    kubeadm.connect("/root/admin.conf", KUBECONFIG)
    return Cluster()


def join(machine):
    user = embedded(issue(f"system:node:{machine.name}", CA, group="system:nodes"))
    machine.put("/etc/kubernetes/kubelet.conf", kubeconfig("https://10.0.3.1:6443", CA, user))
    machine.put("/etc/default/kubelet", "KUBELET_EXTRA_ARGS=--kubeconfig=/etc/kubernetes/kubelet.conf\n")
    machine.sh(f"{DNS_LOOP}\nsystemctl enable --now --quiet kubelet")


def form():
    server = Machine(CONTROL_PLANE)
    server.sh("systemctl stop kubelet; modprobe -a veth nf_conntrack; mkdir -p /var/lib/etcd/member")
    server.install_package("systemd-resolved")
    start_bridge(server)
    for name in WORKERS:
        start_worker(server, name)
    start_api_server(server)
    for name in NODES:
        join(Machine(name))
    cluster = connect()
    for name in NODES:
        cluster.kubectl("wait", "--for=create", "--timeout=300s", f"node/{name}")
    cluster.kubectl("wait", "--for=condition=Ready", "--timeout=300s", "nodes", "--all")
    for name in NODES:
        cluster.start_pod(name)


def inputs():
    """The month is one, since the certificates last a year."""
    return [time.strftime("%Y-%m"), Path(__file__).read_text(), (PACKAGE / "scripts/start-api-server.sh").read_text()]


if __name__ == "__main__":
    vm.reset(setups=[vm.Setup("three-nodes", inputs, form)])
    connect().remember_files()

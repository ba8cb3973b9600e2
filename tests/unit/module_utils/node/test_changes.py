import os
import struct
import time

from ansible_collections.kubeready.node.plugins.module_utils.node.changes import probe_changes


def test_packages_a_boot_and_its_new_kernel(host):
    today = time.strftime("%Y-%m-%d %H:%M:%S")
    host.put("/var/log/dpkg.log", f"2001-01-01 00:00:00 upgrade old 1 2\n{today} remove runc:amd64 1.1.5 <none>\n")
    host.put("/var/log/dnf.rpm.log", f"{today.replace(' ', 'T')}+0000 SUBDEBUG Upgrade: containerd.io-2.0.0\n")
    host.put("/proc/uptime", "600.5 1000\n")
    boots = [struct.pack("=h74x256s52x", 2, kernel.encode()) for kernel in ("5.10.0", os.uname().release)]
    host.put("/var/log/wtmp", b"".join(boots))
    assert [(each["kind"], each["what"]) for each in probe_changes(host)["changed"]] == [
        ("package", "remove runc:amd64 1.1.5 <none>"),
        ("package", "Upgrade: containerd.io-2.0.0"),
        ("boot", "the node booted"),
        ("kernel", f"5.10.0 became {os.uname().release}"),
    ]


def test_the_files_of_kubernetes_and_its_units_count_and_no_others(host):
    units = "/etc/systemd/system"
    watched = {f"{units}/kubelet.service.d/10.conf", f"{units}/k3s-agent.service", "/etc/kubernetes/pki/etcd/ca.crt"}
    others = {f"{units}/cron.service", f"{units}/kubelet.service~", "/etc/cni/.swap", "/etc/rancher/a/b/c/deep"}
    for path in watched | others:
        host.put(path, "")
    assert {each["what"] for each in probe_changes(host)["changed"]} & (watched | others) == watched

"""`preflight` beside the real kubeadm, and as the gate of an install."""

import json
import re

import pytest
from harness import Node
from harness.faults import CRI_OFF
from harness.kubeadm import kubeadm_errors
from lab.paths import INVENTORY

NO_KUBELET = "systemctl disable --now --quiet kubelet; rm -r /var/lib/kubelet/*"
WHAT_KUBEADM_REFUSES = """
echo 0 > /sys/devices/system/cpu/cpu1/online
sed -i '/^CONFIG_NETFILTER_XT_MATCH_COMMENT=/d' /boot/config-*
rm /usr/bin/nsenter /usr/sbin/losetup
mkdir -p /var/lib/etcd/lost+found
systemd-run --quiet busybox httpd -f -p 10259
"""


def as_control_plane(node):
    node.sh(NO_KUBELET)
    node.inventory = node.scratch / "cluster.ini"
    groups = "[kube_control_plane]\nnode\n[etcd]\nnode\n[kube_node]\nnode\n"
    node.inventory.write_text(f"{INVENTORY.read_text()}etcd_deployment_type=kubeadm\n{groups}")


def predicted_errors(run):
    evidence = [line for each in run.report["findings"] if each["severity"] == "blocker" for line in each["evidence"]]
    return set(re.findall(r"^kubeadm's check (\S+)$", "\n".join(evidence), re.M))


@pytest.mark.parametrize("release", ["1.31", "1.34"])
def test_the_checks_that_kubeadm_fails_are_the_ones_predicted(node: Node, release):
    as_control_plane(node)
    node.install(f"kubeadm-{release}", f"kubelet-{release}")
    clear = node.playbook("kubeready.node.preflight", kube_version=f"{release}.0")
    assert (clear.exit_code, kubeadm_errors(node)) == (0, set())

    node.sh(WHAT_KUBEADM_REFUSES)
    stopped = node.playbook("kubeready.node.preflight", kube_version=f"{release}.0")
    assert stopped.exit_code == 2
    assert predicted_errors(stopped) == kubeadm_errors(node)
    assert len(predicted_errors(stopped)) == 5


def test_the_install_goes_on_only_past_what_kubespray_fixes(node: Node):
    as_control_plane(node)
    node.sh(f"""
        mkswap /dev/vda2; echo '/dev/vda2 none swap sw 0 0' >> /etc/fstab; swapon -a
        rm /etc/sysctl.d/90-kubernetes.conf /etc/modules-load.d/kubernetes.conf; modprobe -r br_netfilter
        sysctl net.ipv4.ip_forward=0; dpkg --purge conntrack
        {CRI_OFF}
        ip route add 10.233.0.0/16 dev eth0; echo https_proxy=http://me:hunter2@proxy:3128 >> /etc/environment
    """)
    install = {"hosts": "k8s_cluster", "gather_facts": False, "tasks": [{"debug": {"msg": "installing"}}]}
    wrapper = node.scratch / "wrapper.yml"
    wrapper.write_text(json.dumps([{"import_playbook": "kubeready.node.preflight"}, install]))

    run = node.playbook(wrapper, kube_version="1.31.4")
    assert (run.exit_code, '"installing"' in run.output) == (0, True)
    assert run.ids("blocker") >= {"swap.active", "sysctl.network", "conntrack.missing", "runtime.cri_disabled"}
    assert run.ids("warning") >= {"network.range_clash", "network.proxy"}
    assert "hunter2" not in run.output + str(run.report)

    node.install_package("dphys-swapfile")
    run = node.playbook(wrapper, kube_version="1.31.4")
    assert (run.exit_code, '"installing"' in run.output) == (2, False)
    assert run.finding("swap.active")["installer"] == "breaks"

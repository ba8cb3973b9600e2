"""Programs that share a node with the kubelet, each the real one."""

import pytest
from harness import LookAlike, NextBoot, Node
from harness.faults import CONTAINERD_CONFIG, FIVE_FAULTS
from harness.guests import Hypervisor
from lab import packages
from lab.machine import close_connections
from test_dns import COREFILE, start_coredns

FORWARDS = "grep -qx 1 /proc/sys/net/ipv4/ip_forward"
# Two machines that reach each other over a bridge, which also has a virtual machine's tap.
BRIDGED_MACHINES = """
ip link add br0 up type bridge; ip tuntap add vnet0 mode tap; ip link set vnet0 master br0
for n in 1 2; do
  ip netns add n$n; ip link add m$n master br0 up type veth peer eth0 netns n$n
  ip -n n$n addr add 10.9.0.$n/24 dev eth0; ip -n n$n link set eth0 up
done
ip netns exec n2 busybox httpd -h /etc < /dev/null &> /dev/null
rmmod br_netfilter
"""
MACHINES_TALK = "ip netns exec n1 curl -sm5 http://10.9.0.2/hostname"
NETWORK_MANAGER = """[main]
plugins=keyfile
dns=dnsmasq
rc-manager=file
[keyfile]
unmanaged-devices=*,except:interface-name:lab0
"""
AZURE_SWAP = """datasource_list: [None]
mounts:
  - [/dev/disk/cloud/azure_resource.2, none, swap, sw, "0", "0"]
"""
# What cloud-init runs again once Azure has renewed the resource disk.
CLOUD_INIT_MOUNTS = "cloud-init single --name mounts --frequency always; grep vda2 /proc/swaps"


def test_tuned_applies_sysctl_conf_after_any_file_of_ours(node: Node) -> None:
    packages.install("tuned")
    inject = """
    echo virtual-guest > /etc/tuned/active_profile; echo manual > /etc/tuned/profile_mode; systemctl enable tuned
    echo 'net.ipv4.ip_forward = 0' >> /etc/sysctl.conf
    echo 'net.ipv4.ip_forward = 1' > /etc/sysctl.d/zzzz-kubeready.conf
    """
    NextBoot("tuned", inject, "sysctl.network", symptom=f"! {FORWARDS}").prove(node)

    node.sh("sed -i 's/^reapply_sysctl.*/reapply_sysctl = 0/' /etc/tuned/tuned-main.conf")
    node.sh(f"systemctl restart systemd-sysctl tuned; tuned-adm profile virtual-guest; {FORWARDS}")
    assert "sysctl.network" not in node.audit().ids("warning")


def test_bridged_machines_survive_firewalld_and_nftables(node: Node) -> None:
    def load() -> str:
        result = node.module("kernel_modules", names=["br_netfilter"])
        node.sh(f"{MACHINES_TALK}; modprobe br_netfilter")
        assert node.succeeds(MACHINES_TALK) == (not result["left"])
        node.sh("rmmod br_netfilter")
        return " ".join(result["left"])

    packages.install("firewalld")
    node.sh(BRIDGED_MACHINES + MACHINES_TALK)
    node.sh("nft 'add table inet own; add chain inet own out { type filter hook forward priority 0; policy drop; }'")
    assert "the nftables table inet own refuses" in load()
    node.sh("""nft delete table inet own; cd /usr/share/polkit-1/actions
    ln -s org.fedoraproject.FirewallD1.server.policy.choice org.fedoraproject.FirewallD1.policy
    systemctl start firewalld; firewall-cmd --list-all""")
    assert "firewalld refuses" in load()
    node.sh("firewall-cmd --zone=public --add-interface=br0")
    assert load() == ""


def test_network_managers_cache_gives_way_to_its_uplinks(node: Node) -> None:
    packages.install("network-manager")
    node.install("coredns")
    node.put("/etc/coredns/Corefile", COREFILE)
    node.put("/etc/NetworkManager/conf.d/lab.conf", NETWORK_MANAGER)
    node.sh("""systemctl enable --now NetworkManager
    nmcli connection add type dummy ifname lab0 ip4 10.9.0.1/24 ipv4.dns 10.0.2.3 ipv6.method disabled""")
    node.wait_until("grep -q 127.0.0.1 /etc/resolv.conf && grep -q 10.0.2.3 /run/NetworkManager/no-stub-resolv.conf")
    node.wait_until(f"grep -q 'Loop .* detected' {start_coredns(node, 'before')}")

    fixed = node.remediate(["restart"])
    assert (fixed.exit_code, fixed.status) == (0, "ready")
    node.sh("grep /run/NetworkManager/no-stub-resolv.conf /var/lib/kubelet/config.yaml")
    node.wait_until(f"grep -q '10.0.2.3:53' {start_coredns(node, 'after')}")


def test_cloud_init_brings_swap_back_with_a_new_resource_disk(node: Node) -> None:
    packages.install("cloud-init")
    node.put("/etc/cloud/cloud.cfg.d/90-swap.cfg", AZURE_SWAP)
    node.sh(f"""mkswap -q /dev/vda2; mkdir -p /dev/disk/cloud; cd /dev/disk/cloud
    ln -s ../../vda azure_resource; ln -s ../../vda2 azure_resource-part2; {CLOUD_INIT_MOUNTS}""")

    fixed = node.remediate()
    assert (fixed.status, node.succeeds("grep vda2 /proc/swaps")) == ("ready", False)
    warning = fixed.finding("swap.active")
    assert (warning["severity"], "resource disk" in warning["summary"]) == ("warning", True)
    node.sh(CLOUD_INIT_MOUNTS)
    assert node.restart_kubelet().says("running with swap on")


def test_crun_takes_the_place_of_runc(node: Node) -> None:
    packages.install("crun")
    inject = f"""echo 'BinaryName = "crun"' >> {CONTAINERD_CONFIG}; rm /usr/sbin/runc; systemctl restart containerd"""
    LookAlike("crun", inject).prove(node)
    node.sh("rm /usr/bin/crun")
    audit = node.audit()
    assert (audit.cause, "crun" in audit.finding("runtime.runc_unfit")["summary"]) == ("runtime.runc_unfit", True)


def enforce_selinux(node: Node) -> None:
    packages.install("selinux")
    packages.install_selinux_policy()
    node.sh("sed -i 's/selinux=0 audit=0/security=selinux/' /boot/grub/grub.cfg")
    node.reboot()
    node.sh("restorecon -RFx /; sed -i s/=permissive/=enforcing/ /etc/selinux/config")
    node.reboot()
    node.sh("grep 1 /sys/fs/selinux/enforce")


def test_fixes_keep_their_labels_and_last_under_selinux(node: Node) -> None:
    enforce_selinux(node)
    node.start_pod()
    assert node.audit().status == "ready"
    for faults in FIVE_FAULTS:
        node.sh(faults)
    edited = f"ls -Z /etc/fstab {CONTAINERD_CONFIG} /etc/sysctl.d/90-kubernetes.conf"
    mislabelled = "restorecon -nvR /etc /dev/kmsg /var/lib/kubeready"
    node.sh("restorecon -RF /etc")
    labels = node.sh(edited)

    fixed = node.remediate(["restart"])
    assert (fixed.exit_code, fixed.status) == (0, "ready")
    assert (node.sh(edited), node.sh(mislabelled)) == (labels, "")
    node.reboot()
    node.sh(f"{FORWARDS}; test -c /dev/kmsg; test -d /sys/module/br_netfilter; grep 1 /sys/fs/selinux/enforce")
    node.start_pod()
    assert node.remediate().changed == 0

    undone = node.playbook("kubeready.node.rollback", kubeready_allow=["restart"])
    assert (undone.exit_code, undone.changed > 0) == (0, True)
    assert (node.sh(edited), node.sh(mislabelled)) == (labels, "")


@pytest.mark.parametrize("debian", [13])
def test_a_default_guest_of_incus_comes_to_run_pods(node: Node, debian: int) -> None:
    packages.install("incus", debian)
    hypervisor = Hypervisor(node, "incus")
    hypervisor.prepare(lxcfs=False)
    guest = hypervisor.define("lxc-node")
    node.sh(f"incus start {guest.name}")
    guest.wait_for_boot()
    guest.run_script("import-pod-image.sh")
    assert guest.kubelet_outcome().state == "exited"

    prepared = guest.playbook("kubeready.node.container_host", kubeready_allow=["reboot"])
    close_connections()
    assert (prepared.exit_code, prepared.report["node"]["platform"]) == (0, "incus")
    assert guest.remediate().status == "ready"
    guest.start_pod()
    node.sh("grep vda2 /proc/swaps")

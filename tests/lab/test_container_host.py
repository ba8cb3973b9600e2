"""LXC guests on a hypervisor that nobody has prepared."""

import json

import pytest
from harness import Node
from harness.guests import Hypervisor
from harness.kubeadm import kubeadm_errors
from lab.errors import LabError
from lab.machine import close_connections
from pattern.state import kernel_state

PLAYBOOK = "kubeready.node.container_host"
IPVS = ["ip_vs", "ip_vs_rr", "ip_vs_wrr", "ip_vs_sh", "ip_vs_wlc", "ip_vs_lc"]
OF_THE_HOST = {
    "conntrack.size",
    "swap.active",
    "kmsg.missing",
    "modules.missing",
    "sysctl.kernel_defaults",
    "inotify.limit",
}
OF_THE_GUEST = {"sysctl.network", "conntrack.missing"}
NO_KUBELET = 'systemctl --quiet --root="$root" disable kubelet; rm -r "$root"/var/lib/kubelet/*'


def container_host(guest, *options, allow=(), **variables):
    run = guest.playbook(PLAYBOOK, *options, kubeready_allow=list(allow), **variables)
    close_connections()
    return run


def state_of(hypervisor):
    files = "find /etc /var/lib/lxc /var/lib/kubeready -type f -printf '%p %s %C@\\n' 2> /dev/null | sort"
    settings = "lxc config show lxc-node" if hypervisor.manager == "lxd" else ""
    return kernel_state(hypervisor.vm) + hypervisor.vm.sh(f"{files}\n{settings}").splitlines()


def assert_works(guest):
    guest.start_pod()
    guest.sh("swapoff -a; conntrack --version")
    assert set(IPVS) <= set(guest.sh("cut -d' ' -f1 /proc/modules").split())


@pytest.mark.parametrize(("manager", "lxcfs"), [("lxc", False), ("lxd", True)])
def test_a_default_guest_comes_to_run_pods(node: Node, manager, lxcfs):
    hypervisor, consent = Hypervisor(node, manager), ["reboot"] if lxcfs else ["reboot", "host_swap"]
    hypervisor.prepare(lxcfs)
    node.install("kubelet-1.31")
    guest = hypervisor.define("lxc-node")
    hypervisor.start_guests()
    guest.sh("dpkg --purge conntrack 2> /dev/null")
    guest.run_script("import-pod-image.sh")
    assert guest.kubelet_outcome().says("running with swap on")
    assert not guest.succeeds("swapoff -a")

    audit = guest.audit()
    places = {finding["id"]: finding["fix"]["where"] for finding in audit.report["findings"]}
    assert {name for name, where in places.items() if where == "host"} == OF_THE_HOST
    assert {name for name, where in places.items() if where == "node"} >= OF_THE_GUEST
    assert audit.report["node"]["platform"] == manager

    before = state_of(hypervisor)
    assert guest.remediate().exit_code == 2
    plan = container_host(guest, "--check", "--diff", allow=consent)
    assert (plan.exit_code, "modprobe ip_vs_wlc" in plan.output) == (0, True)
    assert state_of(hypervisor) == before

    started = guest.boot_id()
    without_consent = container_host(guest)
    assert (without_consent.exit_code, guest.boot_id()) == (2, started)
    assert all(f"kubeready_allow={word}" in without_consent.output for word in consent)
    assert "/dev/vda2" in node.sh("cat /proc/swaps")
    assert "storage pool" in without_consent.finding("storage.low")["summary"]

    assert container_host(guest, allow=consent).exit_code == 0
    assert guest.remediate().status == "ready"
    assert_works(guest)
    assert ("/dev/vda2" in node.sh("cat /proc/swaps")) == lxcfs

    hypervisor.reboot()
    assert_works(guest)
    for run in (container_host(guest, allow=consent), guest.remediate()):
        assert (run.exit_code, run.changed, run.status) == (0, 0, "ready")


def test_two_fresh_guests_pass_preflight_and_kubeadms_own(node: Node):
    hypervisor = Hypervisor(node)
    hypervisor.prepare(lxcfs=True)
    node.install("kubeadm-1.34")
    first, second = (hypervisor.define(name, NO_KUBELET) for name in ("lxc-node", "lxc-node-2"))
    hypervisor.start_guests()

    stopped = first.playbook("kubeready.node.preflight")
    assert stopped.exit_code == 2
    for finding_id in ("swap.active", "modules.missing", "kmsg.missing", "inotify.limit", "kernel.unsupported"):
        assert stopped.finding(finding_id)["installer"] == "fails"
    assert "SystemVerification" in kubeadm_errors(first)

    before = state_of(hypervisor)
    mistaken = container_host(first, "--limit", second.name, kubeready_container_name=first.name)
    assert (mistaken.exit_code, "is another machine" in mistaken.output) == (2, True)
    assert state_of(hypervisor) == before

    run = container_host(first, allow=["reboot"])
    assert run.exit_code == 0
    assert run.output.count("on node: modprobe ip_vs_wlc") == 1
    log = [json.loads(line) for line in node.sh("cat /var/lib/kubeready/undo/*/log.jsonl").splitlines()]
    assert [entry["guest"] for entry in log if entry["kind"] == "guest_restart"] == [first.name, second.name]
    assert "/dev/vda2" in node.sh("cat /proc/swaps")
    second.sh("swapoff -a")

    node.sh("for root in /srv/lxc-node{,-2}; do cp /boot/config-* $root/boot; done")
    cleared = first.playbook("kubeready.node.preflight", kubelet_protect_kernel_defaults=False)
    assert (cleared.exit_code, cleared.report["preflight"]) == (0, "go")
    assert {"identity.duplicate", "clock.skew"} <= set(cleared.report["passed"])
    first.sh("sysctl net.ipv4.ip_forward=1")
    assert cleared.finding("sysctl.network")["installer"] == "fixes"
    assert kubeadm_errors(first) == set()


def test_an_unprivileged_guest_gets_the_verdicts_of_its_kubelet(node: Node):
    hypervisor = Hypervisor(node)
    hypervisor.prepare(lxcfs=True)
    guest = hypervisor.define("lxc-node")
    node.sh("echo root:100000:65536 | tee -a /etc/subuid >> /etc/subgid")
    shifted = ["lxc.idmap = u 0 100000 65536", "lxc.idmap = g 0 100000 65536", "lxc.rootfs.options = idmap=container"]
    hypervisor.configure(guest, ["lxc.include = /usr/share/lxc/config/userns.conf", *shifted])
    hypervisor.start_guests()
    guest.run_script("import-pod-image.sh")

    run = container_host(guest, allow=["reboot"])
    assert "kmsg" not in node.sh("cat /var/lib/lxc/lxc-node/config")
    assert guest.kubelet_outcome().says("open /dev/kmsg: no such file")
    assert (run.exit_code, run.cause, run.report["node"]["unprivileged"]) == (2, "kmsg.missing", True)
    assert "KubeletInUserNamespace" in run.finding("guest.unprivileged")["fix"]["text"]

    guest.sh("echo 'featureGates: {KubeletInUserNamespace: true}' >> /var/lib/kubelet/config.yaml")
    assert guest.restart_kubelet().up
    assert guest.remediate().cause == "guest.unprivileged"
    with pytest.raises(LabError, match="did not start"):
        guest.start_pod(timeout=40)

    guest.sh("sed -i '/sandbox_image/a restrict_oom_score_adj = true' /etc/containerd/config.toml")
    guest.sh("systemctl restart containerd")
    guest.start_pod()
    assert guest.audit().status == "ready"


def test_an_old_kubelet_on_btrfs_gets_its_device(node: Node):
    hypervisor = Hypervisor(node)
    hypervisor.prepare(lxcfs=False)
    node.install("kubelet-1.15")
    node.sh("""sed -i 's/"quiet"/"quiet systemd.unified_cgroup_hierarchy=0"/' /etc/default/grub; update-grub""")
    node.reboot()
    old_kubelet = """
        sed -i '/anonymous:/,+1s/false/true/' "$root/var/lib/kubelet/config.yaml"
        sed -i 's/ARGS="/&--container-runtime=remote /' "$root/var/lib/kubelet/kubeadm-flags.env"
        truncate -s 300M /pool.img; mkfs.btrfs -q /pool.img; mkdir /pool; mount -o loop /pool.img /pool
        btrfs subvolume create /pool/kubelet; cp "$root"/var/lib/kubelet/* /pool/kubelet
        swapoff -a; sed -i /swap/d /etc/fstab; sysctl -w vm.overcommit_memory=1 kernel.panic=10 kernel.panic_on_oops=1
    """
    guest = hypervisor.define("lxc-node", old_kubelet, in_kubespray=False)
    mounts = ["lxc.mount.auto = cgroup:rw:force", "lxc.mount.entry = /pool/kubelet var/lib/kubelet none bind 0 0"]
    kmsg = ["lxc.mount.entry = /dev/kmsg dev/kmsg none bind,create=file", "lxc.cgroup.devices.allow = c 1:11 r"]
    hypervisor.configure(guest, [*mounts, *kmsg])
    hypervisor.start_guests()
    guest.run_script("import-pod-image.sh")
    assert guest.kubelet_outcome().says("in cached partitions map")
    assert guest.audit(kubeready_hosts=guest.name).cause == "rootfs.device_unknown"

    run = container_host(guest, allow=["reboot"], kubeready_hosts=guest.name)
    assert "rootfs.device_unknown" in run.report["remediation"]["fixed"]
    assert guest.kubelet_outcome().up
    assert run.cause == "guest.confined"
    with pytest.raises(LabError, match="c 10:200 rwm"):
        guest.start_pod(timeout=15)

    hypervisor.configure(guest, ["lxc.cgroup.devices.allow = c 10:200 rwm"])
    guest.sh("sync")
    node.sh("lxc-stop --kill lxc-node")
    close_connections()
    hypervisor.start_guests()
    assert guest.kubelet_outcome().up
    assert guest.remediate(kubeready_hosts=guest.name).status == "ready"
    guest.start_pod()
    assert not guest.succeeds("head -c 1 /dev/loop0")

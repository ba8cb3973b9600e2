"""Swap, /dev/kmsg, modules, sysctls, inotify and conntrack, held against the real kubelet and kernel."""

import pytest
from harness import Case, Fault, LookAlike, Node
from harness.faults import swap_file
from lab.guests import start_guest
from lab.machine import close_connections
from lab.paths import PROJECT

CONFIG = "/var/lib/kubelet/config.yaml"
PROTECT = f"echo 'protectKernelDefaults: true' >> {CONFIG}; "
INTEND_SWAP = f"echo 'failSwapOn: false' >> {CONFIG}; "
UNLOAD_BR_NETFILTER = "rmmod br_netfilter; sed -i /br_netfilter/d /etc/modules-load.d/kubernetes.conf; "
SWAP_ON = swap_file() + "swapon /swap.img; echo '/swap.img none swap sw' >> /etc/fstab; "
# Two namespaces on different subnets, with the node as their router.
ROUTER = """
for n in 1 2; do
  ip netns add n$n; ip link add r$n type veth peer eth0 netns n$n; ip addr add 10.9.$n.1/24 dev r$n; ip link set r$n up
  ip -n n$n addr add 10.9.$n.2/24 dev eth0; ip -n n$n link set eth0 up; ip -n n$n route add default via 10.9.$n.1
done
"""
# Two namespaces on one bridge, and a Service address that the node translates to the second, as kube-proxy does.
BRIDGED_SERVICE = """
ip link add pods up type bridge; ip addr add 10.9.2.1/24 dev pods
for n in 1 2; do
  ip netns add n$n; ip link add r$n master pods up type veth peer eth0 netns n$n
  ip -n n$n addr add 10.9.2.1$n/24 dev eth0; ip -n n$n link set eth0 up; ip -n n$n route add default via 10.9.2.1
done
sysctl -qw net.ipv4.conf.{all,pods}.send_redirects=0
iptables -t nat -A PREROUTING -d 10.96.0.9 -j DNAT --to-destination 10.9.2.12
ip netns exec n2 busybox httpd -h /etc < /dev/null &> /dev/null
"""
ROUTES = "ip netns exec n1 busybox ping -c1 -W2 10.9.2.2"
SERVICE_ANSWERS = "ip netns exec n1 curl -sm3 http://10.96.0.9/hostname"
# What kube-proxy does first in IPVS mode: IP_VS_SO_SET_ADD for a round-robin service.
IPVS_TAKES_A_SERVICE = """python3 -c '
import socket, struct
service = struct.pack("H2x4s2s2xI16sIII", 6, bytes([10, 96, 0, 9]), b"\\0P", 0, b"rr", 0, 0, 0)
socket.socket().setsockopt(0, 1154, service)'"""
HOG = """\
import ctypes, os, sys, time
libc = ctypes.CDLL(None)
libc.prctl(15, b"log-shipper")
if sys.argv[1] == "instances":
    while libc.inotify_init() >= 0:
        pass
else:
    instance, count = libc.inotify_init(), 0
    while open(f"/run/hog/{count}", "w").close() or libc.inotify_add_watch(instance, b"/run/hog/%d" % count, 2) >= 0:
        count += 1
open("/run/hog/full", "w").close()
time.sleep(3600)
"""


def hog(resource: str, limit: int):
    def inject(node: Node) -> None:
        node.put("/run/hog/hog.py", HOG)
        node.sh(
            f"systemctl stop kubelet; sysctl -qw fs.inotify.max_user_{resource}={limit}; "
            f"sed -i /max_user_{resource}/d /etc/sysctl.d/*.conf; systemd-run -q python3 /run/hog/hog.py {resource}"
        )
        node.wait_until("test -e /run/hog/full")

    return inject


def names_the_hog(node: Node) -> None:
    assert "log-shipper" in node.audit().finding("inotify.limit")["summary"]


CASES = [
    Fault("swap-file", SWAP_ON, "running with swap on", "swap.active", afterwards="test -s /swap.img"),
    Fault(
        "swap-that-only-the-inventory-intends",
        SWAP_ON,
        "running with swap on",
        "swap.active",
        manual=True,
        variables={"kubelet_fail_swap_on": False},
    ),
    Fault("kmsg-missing", "rm /dev/kmsg", "open /dev/kmsg: no such file", "kmsg.missing"),
    Fault(
        "kmsg-with-no-driver",
        "rm /dev/kmsg; mknod /dev/kmsg c 1 111",
        "open /dev/kmsg: no such device or address",
        "kmsg.unreadable",
    ),
    Fault(
        "protected-kernel-default-too-high",
        PROTECT + "sysctl -qw kernel.panic=60",
        "invalid kernel flag: kernel/panic",
        "sysctl.kernel_defaults",
    ),
    Fault(
        "kernel-default-on-read-only-proc",
        "sysctl -qw vm.overcommit_memory=0; mount -o bind,ro /proc/sys/vm /proc/sys/vm",
        "overcommit_memory: read-only file system",
        "sysctl.kernel_defaults",
        manual=True,
    ),
    Fault("inotify-instances", hog("instances", 128), "inotify_init: too many open files", "inotify.limit"),
    Fault("inotify-watches", hog("watches", 500), "no space left on device", "inotify.limit", symptom=names_the_hog),
    Fault(
        "forwarding-off",
        f"{ROUTER}{ROUTES}; sysctl -qw net.ipv4.ip_forward=0",
        "",
        "sysctl.network",
        kubelet="up",
        symptom=f"! {ROUTES}",
        afterwards=ROUTES,
    ),
    Fault(
        "bridge-without-br_netfilter",
        f"{BRIDGED_SERVICE}{SERVICE_ANSWERS}; {UNLOAD_BR_NETFILTER}sed -i /bridge/d /etc/sysctl.d/90-kubernetes.conf",
        "",
        "modules.missing",
        kubelet="up",
        symptom=f"! {SERVICE_ANSWERS}",
        afterwards=f"{SERVICE_ANSWERS}; grep 'bridge-nf-call-iptables = 1' /etc/sysctl.d/90-kubeready.conf",
    ),
    Fault(
        "ipvs-scheduler-denied",
        "modprobe ip_vs; echo 'install ip_vs_rr /bin/true' > /etc/modprobe.d/hardening.conf",
        "",
        "modules.missing",
        kubelet="up",
        manual=True,
        symptom=f"! {IPVS_TAKES_A_SERVICE}",
        afterwards=f"rm /etc/modprobe.d/hardening.conf; {IPVS_TAKES_A_SERVICE}",
        variables={"kubeready_proxy_mode": "ipvs"},
    ),
    LookAlike("swap-intended", INTEND_SWAP + SWAP_ON),
    LookAlike("swap-noauto", swap_file() + "echo '/swap.img none swap sw,noauto' >> /etc/fstab"),
    LookAlike("calico-without-br_netfilter", UNLOAD_BR_NETFILTER, variables={"kubeready_network_plugin": "calico"}),
    LookAlike(
        "unprotected-defaults-and-a-low-inotify-limit-and-kmsg-linked-to-null",
        "sysctl -qw kernel.panic=0 fs.inotify.max_user_instances=64; ln -sf /dev/null /dev/kmsg",
    ),
]


@pytest.mark.parametrize("case", CASES)
def test_verdict_agrees_with_the_node(node: Node, case: Case) -> None:
    case.prove(node)


SWAP_UNIT = "[Swap]\nWhat={}\n[Install]\nWantedBy=swap.target\n"
GPT_SWAP = "sgdisk -t 2:8200 /dev/vda; mkswap -q /dev/vda2; udevadm trigger --settle /dev/vda2; "
SWAP_AREAS = {"/dev/vda2", "/dev/zram0", "/dev/zram1", "/var/swap", "/local.img", "/vendor.img"}
BROKEN_AT_BOOT = (
    PROTECT
    + "echo 'net/ipv4/conf/all/forwarding = 0' > /etc/sysctl.d/zz-hardening.conf; "
    + "echo 'fs.inotify.max_user_instances = 100' >> /etc/sysctl.conf; "
    + "sed -i /br_netfilter/d /etc/modules-load.d/kubernetes.conf; "
    + "echo 'L+ /dev/kmsg - - - - /dev/null' > /etc/tmpfiles.d/kmsg.conf"
)
WARNINGS = [
    "swap.active",
    "sysctl.kernel_defaults",
    "sysctl.network",
    "inotify.limit",
    "modules.missing",
    "kmsg.wrong_device",
]
STATE = """
cat /proc/sys/{net/ipv4/ip_forward,fs/inotify/max_user_instances}
grep -c ^br_netfilter /proc/modules || true
stat -Lc %t:%T /dev/kmsg
"""


def active_swap(node: Node) -> set[str]:
    return set(node.sh("awk 'NR > 1 {print $1}' /proc/swaps").split())


def arm_every_source_of_swap(node: Node) -> None:
    """All but fstab, which would keep systemd from discovering the partition."""
    node.put("/usr/sbin/policy-rc.d", "#!/bin/sh\nexit 101\n", 0o755)
    node.put("/etc/dphys-swapfile", "CONF_SWAPSIZE=16\n")
    node.sh("ln -s /dev/null /etc/systemd/zram-generator.conf")
    node.install_package("-o Dpkg::Options::=--force-confold dphys-swapfile zram-tools systemd-zram-generator")
    node.put("/etc/systemd/zram-generator.conf.d/swap.conf", "[zram1]\nzram-size = 16\n")
    node.put("/etc/default/zramswap", "ALGO=lzo\nSIZE=16\n")
    node.put("/etc/systemd/system/local.img.swap", SWAP_UNIT.format("/local.img"))
    node.put("/usr/lib/systemd/system/vendor.img.swap", SWAP_UNIT.format("/vendor.img"))
    node.sh(
        GPT_SWAP
        + swap_file("/local.img")
        + swap_file("/vendor.img")
        + "systemctl -q enable --no-reload local.img.swap; "
        "mkdir -p /usr/lib/systemd/system/swap.target.wants; ln -s ../vendor.img.swap $_"
    )


def test_next_boot_faults_are_foretold_and_stay_fixed(node: Node) -> None:
    arm_every_source_of_swap(node)
    node.sh(BROKEN_AT_BOOT)
    before = node.audit()
    assert before.status == "ready"
    for finding in map(before.finding, WARNINGS):
        assert (finding["severity"], finding["when"]) == ("warning", ["next_boot"]), finding
    foretold = " ".join(before.finding("swap.active")["evidence"])
    for source in ("/dev/vda2", "zramswap", "/dev/zram1", "dphys-swapfile", "local.img.swap", "vendor.img.swap"):
        assert source in foretold

    node.reboot()
    assert active_swap(node) == SWAP_AREAS
    assert node.sh(STATE).split() == ["0", "100", "0", "1:3"]
    assert node.kubelet_outcome().says("running with swap on")
    assert node.module("swap")["changed"]
    # Either of these starts swap units that systemd has not been told to forget.
    node.sh("udevadm trigger --settle --subsystem-match=block; systemctl restart kubelet")
    assert node.kubelet_outcome().says("invalid kernel flag")
    assert active_swap(node) == set()

    node.sh(SWAP_ON)
    assert node.remediate().exit_code == 0
    node.reboot()
    assert active_swap(node) == set()
    assert node.sh(STATE).split() == ["1", "8192", "1", "1:b"]
    node.start_pod()
    again = node.remediate()
    assert again.changed == 0
    assert not again.ids("warning") & set(WARNINGS)


def test_swap_stays_on_where_it_is_intended_or_does_not_fit_in_memory(node: Node) -> None:
    node.sh(SWAP_ON + INTEND_SWAP)
    refused = node.module("swap")
    assert refused["failed"]
    assert "swap is intended" in refused["msg"]
    assert not node.succeeds("grep noauto /etc/fstab")

    # MADV_PAGEOUT puts 8 MiB into swap; with the kubelet's threshold set this high, it does not fit back.
    sleeper = "import mmap, time; m = mmap.mmap(-1, 2**23, 2); m.write(b'x' * 2**23); m.madvise(21); time.sleep(600)"
    node.sh(f"sed -i 's/^failSwapOn.*/evictionHard: {{memory.available: 90%}}/' {CONFIG}")
    node.sh(f'systemd-run -q python3 -c "{sleeper}"')
    node.wait_until("awk 'NR == 2 {exit $4 < 4096}' /proc/swaps")
    assert "swapoff could kill" in node.module("swap")["left"][0]
    assert node.succeeds("grep noauto /etc/fstab")
    assert active_swap(node) == {"/swap.img"}


def test_conntrack_is_installed_where_the_release_needs_it(node: Node) -> None:
    node.sh("dpkg --remove conntrack")
    node.use_kubelet("1.31")
    run = node.remediate(kubeready_only="conntrack")
    assert run.changed > 0
    assert "conntrack.missing" not in run.ids()
    node.sh("conntrack --version")


def test_guest_knows_what_only_its_host_can_fix(node: Node) -> None:
    start_guest("lxc-node")
    guest = Node(node.scratch, "lxc-node", PROJECT / "molecule/lxc/inventory/hosts.yml")
    made_by_hand = guest.audit().finding("kmsg.missing")
    assert (made_by_hand["when"], made_by_hand["fix"]["where"]) == (["next_boot"], "node")

    guest.sh(f"sed -i /failSwapOn/d {CONFIG}")
    boot_id = guest.boot_id()
    node.sh("sed -i '/c 1:11/d' /var/lib/lxc/lxc-node/config; lxc-stop -k lxc-node; lxc-start lxc-node")
    node.sh("sysctl -qw kernel.panic=0")
    close_connections()
    guest.wait_for_boot(boot_id)
    assert guest.kubelet_outcome().says("running with swap on")
    run = guest.remediate(kubeready_proxy_mode="ipvs")
    assert run.cause == "swap.active"
    for finding in map(run.finding, ("swap.active", "kmsg.missing", "sysctl.kernel_defaults", "modules.missing")):
        assert (finding["severity"], finding["fix"]["where"]) == ("blocker", "host"), finding
    assert not guest.succeeds("test -e /dev/kmsg")
    assert not guest.succeeds("mknod /dev/kmsg c 1 11; true < /dev/kmsg")
    assert active_swap(node) == {"/host.swap"}
    assert not node.succeeds("grep ip_vs /proc/modules")

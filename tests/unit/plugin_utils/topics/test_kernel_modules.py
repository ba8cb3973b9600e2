"""Kernel modules from probe to check to fix."""

import gzip
import shutil

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host.errors import NodeError
from ansible_collections.kubeready.node.plugins.module_utils.topics.kernel_modules.fix import ensure_modules
from ansible_collections.kubeready.node.plugins.module_utils.topics.kernel_modules.probe import probe_kernel_modules
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.kernel_modules.check import CHECK
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.kernel_modules.needs import ALL_MODULES
from support.kernel import applied, as_container, judged, node_facts, outline

DIRECTORY = "/lib/modules/6.1.0"
POLICY = "/etc/modprobe.d/cis.conf"


@pytest.fixture(autouse=True)
def kernel(host):
    host.put("/proc/sys/kernel/osrelease", "6.1.0\n")
    index = [f"kernel/{name}.ko.xz:{' kernel/bridge.ko.xz' * (name == 'br_netfilter')}\n" for name in ALL_MODULES]
    host.put(f"{DIRECTORY}/modules.dep", "".join(index))
    load(host, "overlay", "nf_conntrack")
    host.programs["modprobe"] = lambda argv: load(host, argv[1])


def load(host, *names):
    host.put("/proc/modules", (host.read("/proc/modules") or "") + "".join(f"{name} 1 0 - Live\n" for name in names))


def fix(host, *names, **options):
    return applied(host, ensure_modules, names=list(names), **options)


@pytest.mark.parametrize(
    ("plugin", "severities"),
    [("flannel", ["blocker"]), ("weave", ["blocker"]), ("calico", []), ("cilium", []), ("cni", ["warning"])],
)
def test_br_netfilter_goes_by_plugin(host, plugin, severities):
    assert [finding.severity for finding in judged(host, CHECK, network_plugin=plugin)] == severities
    assert host.ran == []


def test_loads_and_persists_once(host):
    before = host.snapshot()
    assert fix(host, "br-netfilter", check_mode=True)["changed"]
    assert host.snapshot() == before
    fix(host, *judged(host, CHECK)[0].fix.remedies[0].args["names"])
    assert judged(host, CHECK) == []
    assert not fix(host, "br_netfilter")["changed"]


@pytest.mark.parametrize(("under_kubespray", "count"), [(False, 4), (True, 6)])
def test_ipvs_modules_load_on_demand(host, under_kubespray, count):
    intent = {"proxy_mode": "ipvs", "network_plugin": "calico", "in_kubespray_groups": under_kubespray}
    (finding,) = judged(host, CHECK, **intent)
    assert finding.severity == "warning"
    assert sum(name.startswith("ip_vs") for name in finding.fix.remedies[0].args["names"]) == count
    guest = node_facts(system=as_container(host))
    assert outline(judged(host, CHECK, guest, **intent)) == [("blocker", "now", "host")]
    assert not fix(host, "ip_vs")["changed"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (POLICY, "install br-netfilter \\\n /bin/true\n"),
        (POLICY, "install\tbridge /bin/false"),
        ("/proc/cmdline", "module_blacklist=a,br_netfilter"),
        ("/proc/sys/kernel/modules_disabled", "1\n"),
    ],
)
def test_policy_is_reported_and_not_overridden(host, path, text):
    host.put(path, text)
    assert outline(judged(host, CHECK)) == [("blocker", "now", "next_boot", "manual")]
    result = fix(host, "br_netfilter")
    assert "denied" in result["left"][0]
    assert not result["changed"]


def test_install_line_that_does_load_is_no_denial(host):
    host.put(POLICY, "install br_netfilter /sbin/modprobe --ignore-install br_netfilter && sysctl -p\n")
    assert judged(host, CHECK)[0].fix.where == "node"


def test_blacklisted_module_loads_now_and_not_at_boot(host):
    host.put(POLICY, "# no\nblacklist br_netfilter\n")
    fix(host, "br_netfilter")
    (finding,) = judged(host, CHECK)
    assert outline([finding]) == [("warning", "next_boot", "manual")]
    assert f"{POLICY}:2" in finding.evidence[0]


@pytest.mark.parametrize(
    ("path", "text", "persists"),
    [
        ("/usr/lib/modules-load.d/k.conf", " br_netfilter\r\n", True),
        ("/etc/rc.local", "modprobe br_netfilter\n", True),
        ("/proc/cmdline", "modules-load=br_netfilter", True),
        ("/etc/modules-load.d/k8s", "br_netfilter\n", False),
        ("/etc/modules-load.d/k.conf", "br_netfilter # pods\n", False),
    ],
)
def test_what_loads_at_boot(host, path, text, persists):
    load(host, "br_netfilter")
    host.put(path, text).chmod(0o755)
    assert outline(judged(host, CHECK)) == ([] if persists else [("warning", "next_boot", "node")])


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (f"{DIRECTORY}/modules.builtin", b"kernel/net/bridge/br_netfilter.ko\n"),
        ("/proc/sys/net/bridge/bridge-nf-call-iptables", b"1\n"),
        ("/proc/config.gz", gzip.compress(b"#\nCONFIG_BRIDGE_NETFILTER=y\n", mtime=0)),
    ],
    ids=["listing", "feature", "config"],
)
def test_builtin_needs_nothing(host, path, content):
    host.put(path, content)
    assert judged(host, CHECK) == []
    assert not fix(host, "br_netfilter")["changed"]


def test_upgraded_kernel_needs_a_reboot(host):
    shutil.rmtree(host.path(DIRECTORY))
    (finding,) = judged(host, CHECK)
    assert finding.severity == "blocker"
    assert "reboot" in finding.fix.text


def test_overlay_goes_by_snapshotter(host):
    host.put("/proc/modules", "nf_conntrack 1\nbr_netfilter 1\n")
    guest = node_facts(system=as_container(host))
    assert judged(host, CHECK, guest)[0].summary.startswith("overlay is not loaded")
    guest["sections"]["runtime"]["config"]["settings"]["snapshotter"] = "zfs"
    assert judged(host, CHECK, guest) == []


def test_distribution_loads_its_own(host):
    assert judged(host, CHECK, node_facts("stopped", distribution="k3s"), network_plugin="flannel") == []


def test_bridged_machines_are_not_cut_off(host):
    for path in ("class/net/br0/brif/vnet0", "class/net/vnet0/tun_flags", "module/nf_tables/initstate"):
        host.put(f"/sys/{path}")
    host.programs["iptables"] = "-P INPUT ACCEPT\n-P FORWARD DROP\n"
    result = fix(host, "br_netfilter")
    assert "br0" in result["left"][0]
    assert not result["changed"]


def test_modprobe_is_not_taken_at_its_word(host):
    host.programs["modprobe"] = ""
    with pytest.raises(NodeError, match="not loaded"):
        fix(host, "br_netfilter")


def test_option_is_no_module_name(host):
    with pytest.raises(NodeError, match="not the name"):
        fix(host, "-r")


@pytest.mark.parametrize("line", ["\ufeffbr_netfilter", "br_netfilter # for flannel"])
def test_a_line_that_loads_nothing_is_named(host, line):
    load(host, "br_netfilter")
    host.put("/etc/modules-load.d/k8s.conf", f"{line}\r\noverlay\r\n")
    (finding,) = judged(host, CHECK, network_plugin="flannel")
    assert finding.when == ("next_boot",)
    assert finding.evidence[0].startswith("/etc/modules-load.d/k8s.conf:1 does not load br_netfilter")


def without_extra_modules(host):
    extra = ("nft_compat", "ip_tables", "xt_", "ip_set", "br_netfilter")
    lines = host.lines(f"{DIRECTORY}/modules.dep")
    host.put(f"{DIRECTORY}/modules.dep", "\n".join(line for line in lines if not any(name in line for name in extra)))
    load(host, "nf_tables")
    return node_facts(system={"kernel": "6.12.0-55.el10_0.x86_64", "programs": ["dnf"]})


@pytest.mark.parametrize(
    ("plugin", "mode", "severity", "names"),
    [
        ("calico", "iptables", "blocker", "nft_compat, xt_comment, xt_conntrack, ip_set, xt_set are"),
        ("calico", "nftables", "warning", "nft_compat, xt_comment, xt_conntrack, ip_set, xt_set are"),
        ("kindnet", "iptables", "blocker", "nft_compat, xt_comment, xt_conntrack are"),
        ("cilium", "iptables", "warning", "nft_compat, xt_comment, xt_conntrack are"),
    ],
)
def test_rhel_10_needs_its_extra_modules(host, plugin, mode, severity, names):
    (finding,) = judged(host, CHECK, without_extra_modules(host), network_plugin=plugin, proxy_mode=mode)
    assert finding.severity == severity
    assert finding.summary.startswith(f"{names} not installed")
    assert [command.values for command in finding.fix.commands] == [("kernel-modules-extra-6.12.0-55.el10_0.x86_64",)]


def test_nothing_that_writes_iptables_rules_needs_no_extra_modules(host):
    assert judged(host, CHECK, without_extra_modules(host), network_plugin="kindnet", proxy_mode="nftables") == []


@pytest.mark.parametrize(("program", "fails"), [("/bin/false", True), ("/bin/true", False)])
def test_a_policy_may_let_modprobe_succeed(host, program, fails):
    host.put(POLICY, f"install br_netfilter {program}\n")
    assert probe_kernel_modules(host, ["br_netfilter"])["modules"]["br_netfilter"]["modprobe_fails"] == fails

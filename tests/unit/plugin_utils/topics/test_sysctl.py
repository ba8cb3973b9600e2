"""Kernel settings from probe to check to fix."""

import os

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.formats.sysctl_conf import proc_path
from ansible_collections.kubeready.node.plugins.module_utils.host.errors import NodeError
from ansible_collections.kubeready.node.plugins.module_utils.topics.sysctl.fix import ensure_sysctls
from ansible_collections.kubeready.node.plugins.module_utils.topics.sysctl.probe import (
    OWN_FILE,
    probe_sysctl,
    read_value,
)
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.sysctl import kernel as sysctl_kernel
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.sysctl import network as sysctl_network
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.sysctl.facts import (
    IPV4_BRIDGE,
    IPV4_FORWARDING,
    IPV6_BRIDGE,
    IPV6_FORWARDING,
    KUBELET_VALUES,
)
from support.kernel import applied, as_container, enable, judged, link, node_facts, outline

NETWORK, KERNEL = sysctl_network.CHECK, sysctl_kernel.CHECK
ON, OFF = f"{IPV4_FORWARDING}=1\n", f"{IPV4_FORWARDING} = 0\n"
WATCHES = "fs.inotify.max_user_watches"


@pytest.fixture(autouse=True)
def healthy(host):
    host.put("/run/systemd/system/.keep")
    host.put("/etc/sysctl.d/50-base.conf", ON)
    live(host, {**KUBELET_VALUES, IPV4_FORWARDING: 1, IPV4_BRIDGE: 1, IPV6_BRIDGE: 1, IPV6_FORWARDING: 0})


@pytest.fixture
def read_only(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)


def live(host, values):
    for key, value in values.items():
        host.put(proc_path(key), f"{value}\n")


def fix(host, values=None, minimums=None, **options):
    return applied(host, ensure_sysctls, values=values or {}, minimums=minimums or {}, **options)


def remedy(host, finding):
    return fix(host, **finding.fix.remedies[0].args)


def at_boot(host, key=IPV4_FORWARDING):
    return probe_sysctl(host, [key])[key]["at_boot"]


@pytest.mark.parametrize(
    ("files", "value"),
    [
        ({"/etc/sysctl.d/99-z.conf": OFF, "/usr/lib/sysctl.d/k8s.conf": ON}, "1"),
        ({"/usr/lib/sysctl.d/60-a.conf": OFF, "/etc/sysctl.d/60-a.conf": ""}, "1"),
        ({"/etc/sysctl.d/60-a.conf": "# caf\xe9\r\n\t-net/ipv4/ip_forward\t= 0\r\n"}, "0"),
        ({"/etc/sysctl.d/60-a.conf": f";{OFF}", "/etc/sysctl.d/70-a.conf.bak": OFF}, "1"),
        ({"/etc/sysctl.d/60-a.conf": "net.ipv4.ip_* = 0"}, "1"),
        ({"/etc/sysctl.d/60-a.conf": "net.ipv4.conf.*.forwarding = 0"}, "0"),
        ({"/etc/sysctl.d/60-a.conf": "net.ipv4.conf.*.forwarding = 0\n-net.ipv4.conf.all.forwarding"}, "1"),
        ({"/etc/sysctl.d/60-a.conf": f"net.ipv4.conf.all.forwarding = 0\n{ON}"}, "0"),
        ({"/etc/sysctl.d/60-a.conf": f"{OFF}{IPV4_FORWARDING} = 1 # for pods"}, "1"),
        ({"/etc/sysctl.conf": OFF}, "1"),
    ],
)
def test_winner_at_boot(host, files, value):
    for path, text in files.items():
        host.put(path, text.encode("latin-1"))
    assert at_boot(host)["value"] == value


def test_healthy(host):
    assert judged(host, NETWORK) + judged(host, KERNEL) == []


def test_forwarding_off(host):
    live(host, {IPV4_FORWARDING: 0})
    (finding,) = judged(host, NETWORK, network_plugin="cilium")
    assert outline([finding]) == [("blocker", "now", "node")]
    before = host.snapshot()
    assert fix(host, {IPV4_FORWARDING: 1}, check_mode=True)["changed"]
    assert host.snapshot() == before
    remedy(host, finding)
    assert judged(host, NETWORK) == []


@pytest.mark.parametrize("name", ["60-early", "99-sysctl", "zz-hardening"])
@pytest.mark.parametrize("line", [OFF, "net.ipv4.conf.all.forwarding=0\n"])
def test_rival_file_is_outranked_and_left_alone(host, name, line):
    rival = host.put(f"/etc/sysctl.d/{name}.conf", line)
    (finding,) = judged(host, NETWORK)
    assert outline([finding]) == [("warning", "next_boot", "node")]
    assert f"{name}.conf:1" in finding.evidence[0]
    assert remedy(host, finding)["changed"]
    assert (at_boot(host)["value"], rival.read_text()) == ("1", line)
    assert not remedy(host, finding)["changed"]


def test_ufw_comes_after_us_and_is_named(host):
    enable(host, "ufw.service")
    host.put("/etc/ufw/ufw.conf", "ENABLED=yes\n")
    host.put("/etc/default/ufw", "IPT_SYSCTL=/etc/ufw/sysctl.conf\n")
    host.put("/etc/ufw/sysctl.conf", "net/ipv4/ip_forward=0\n")
    assert outline(judged(host, NETWORK)) == [("warning", "next_boot", "manual")]
    result = fix(host, {IPV4_FORWARDING: 1})
    assert not result["changed"]
    assert "/etc/ufw/sysctl.conf:1" in result["left"][0]


def test_sysctl_conf_counts_at_boot_only_through_its_link(host):
    host.put("/etc/sysctl.conf", OFF)
    assert outline(judged(host, NETWORK)) == [("info", "now", "manual")]
    link(host, "/etc/sysctl.d/99-sysctl.conf", "../sysctl.conf")
    assert outline(judged(host, NETWORK)) == [("warning", "next_boot", "node")]


@pytest.mark.parametrize(("plugin", "severities"), [("flannel", ["blocker"]), ("calico", []), ("multus", ["warning"])])
def test_bridge_key_goes_by_plugin(host, plugin, severities):
    live(host, {IPV4_BRIDGE: 0})
    assert [finding.severity for finding in judged(host, NETWORK, network_plugin=plugin)] == severities


def test_bridge_keys_are_persisted_before_they_exist(host):
    for key in (IPV4_BRIDGE, IPV6_BRIDGE):
        os.unlink(host.path(proc_path(key)))
    assert not remedy(host, *judged(host, NETWORK))["left"]
    assert at_boot(host, IPV4_BRIDGE)["value"] == at_boot(host, IPV6_BRIDGE)["value"] == "1"


def test_distribution_sets_forwarding_itself(host):
    host.put("/etc/sysctl.d/50-base.conf", OFF)
    assert judged(host, NETWORK, node_facts("running", distribution="k3s")) == []


def test_ipv6_forwarding_keeps_the_advertised_route(host):
    accept_ra = "net.ipv6.conf.eth0/7.accept_ra"
    live(host, {accept_ra: 1})
    host.put("/proc/net/ipv6_route", "0 00 0 00 fe80 00000400 00000001 00000000 00450003 eth0.7\n")
    changes = remedy(host, *judged(host, NETWORK, variables={"ipv6_stack": True}))["changes"]
    assert changes[-2:] == [f"set {accept_ra} = 2 (was 1)", f"set {IPV6_FORWARDING} = 1 (was 0)"]
    assert host.read("/proc/sys/net/ipv6/conf/eth0.7/accept_ra") == "2\n"


def test_kernel_defaults_matter_under_protection(host):
    protected = node_facts(protectKernelDefaults=True)
    assert outline(judged(host, KERNEL, protected)) == [("warning", "next_boot", "node")]
    live(host, {"kernel.panic": 60})
    assert judged(host, KERNEL) == []
    assert judged(host, KERNEL, node_facts("absent"), in_kubespray_groups=True)[0].severity == "blocker"
    (finding,) = judged(host, KERNEL, protected)
    assert finding.summary == "kubelet exits: kernel.panic is not 10, and protectKernelDefaults is true"
    remedy(host, finding)
    assert judged(host, KERNEL, protected) == []


def test_read_only_guest(host, read_only):
    system = as_container(host)
    assert judged(host, KERNEL, node_facts(system=system)) == []
    live(host, {"kernel.panic": 0, IPV4_FORWARDING: 0})
    for topic in (KERNEL, NETWORK):
        assert outline(judged(host, topic, node_facts(system=system))) == [("blocker", "now", "host")]
    gate = {"featureGates": {"KubeletInUserNamespace": True}}
    assert judged(host, KERNEL, node_facts(system=system, **gate))
    assert judged(host, KERNEL, node_facts(system={**system, "user_namespace": True}, **gate)) == []


def test_guest_never_writes_a_host_wide_key(host):
    as_container(host)
    live(host, {"kernel.panic": 0, IPV4_FORWARDING: 0})
    assert "on its host" in fix(host, {"kernel.panic": 10, IPV4_FORWARDING: True})["left"][0]
    assert (read_value(host, "kernel.panic"), read_value(host, IPV4_FORWARDING)) == ("0", "1")
    assert not host.exists(OWN_FILE)


@pytest.mark.parametrize(("now", "filed", "after"), [(900, 10, ("900", "900")), (10, 900, ("500", "900"))])
def test_limit_is_never_lowered(host, now, filed, after):
    live(host, {WATCHES: now})
    host.put("/etc/sysctl.d/60-a.conf", f"{WATCHES}={filed}")
    fix(host, minimums={WATCHES: 500})
    assert (read_value(host, WATCHES), at_boot(host, WATCHES)["value"]) == after


@pytest.mark.parametrize(
    "arguments",
    [
        {"values": {"../../etc/passwd": 1}},
        {"values": {"kernel.panic": "1\nkernel.sysrq=1"}},
        {"values": {"kernel.panic": None}},
        {"values": {"kernel.panic": 1, "kernel.pnaic": 1}},
        {"minimums": {"kernel.panic": "lots"}},
    ],
)
def test_bad_input_changes_nothing(host, arguments):
    before = host.snapshot()
    with pytest.raises(NodeError):
        fix(host, **arguments)
    assert host.snapshot() == before


def test_bridged_machines_are_not_cut_off(host):
    live(host, {IPV4_BRIDGE: 0})
    for path in ("class/net/br0/brif/vnet0", "class/net/vnet0/tun_flags", "module/nf_tables/initstate"):
        host.put(f"/sys/{path}")
    host.programs["iptables"] = "-P FORWARD DROP\n"
    result = fix(host, {IPV4_BRIDGE: 1})
    assert "br0" in result["left"][0]
    assert not result["changed"]


@pytest.mark.parametrize("line", [f"\ufeff{ON}", ON.replace("=", " ")])
def test_a_line_that_systemd_skips_is_named(host, line):
    host.put("/etc/sysctl.d/50-base.conf", line)
    (finding,) = judged(host, NETWORK)
    assert finding.when == ("next_boot",)
    assert "/etc/sysctl.d/50-base.conf:1 has a byte-order mark" in finding.evidence[0]


def with_tuned(host, options="", profile="[main]\ninclude=base\n"):
    enable(host, "tuned.service")
    host.put("/etc/tuned/tuned-main.conf", options)
    host.put("/etc/tuned/active_profile", "own\n")
    host.put("/etc/tuned/own/tuned.conf", profile)
    host.put("/usr/lib/tuned/profiles/base/tuned.conf", "[sysctl]\nvm.swappiness = 30\n")


@pytest.mark.parametrize(
    ("tuned", "value"),
    [
        ({}, "0"),
        ({"profile": "[main]\ninclude=${f:virt_check:a:b}\n"}, "0"),
        ({"profile": "[network]\ntype=sysctl\n"}, "0"),
        ({"profile": "[cpu]\ngovernor=performance\n"}, "1"),
        ({"options": "reapply_sysctl = 0\n"}, "1"),
        ({"options": "reapply_sysctl_exclude = vm.*, net.ipv4.ip_*\n"}, "1"),
        ({"options": "reapply_sysctl_exclude = vm.*\n"}, "0"),
    ],
)
def test_tuned_applies_sysctl_conf_last(host, tuned, value):
    host.put("/etc/sysctl.conf", OFF)
    with_tuned(host, **tuned)
    assert at_boot(host)["value"] == value


def test_no_file_of_ours_is_said_to_outrank_tuned(host):
    host.put("/etc/sysctl.conf", OFF)
    link(host, "/etc/sysctl.d/99-sysctl.conf", "../sysctl.conf")
    with_tuned(host)
    live(host, {IPV4_FORWARDING: 0})
    result = remedy(host, judged(host, NETWORK)[0])
    assert (result["notes"], read_value(host, IPV4_FORWARDING)) == ([], "1")
    assert "/etc/sysctl.conf:1" in result["left"][0]
    (finding,) = judged(host, NETWORK)
    assert outline([finding]) == [("warning", "next_boot", "manual")]
    assert "/etc/sysctl.conf:1 sets 0 at boot, through TuneD" in finding.evidence[0]
    assert at_boot(host)["linked_as"] == "99-sysctl.conf"


@pytest.mark.parametrize(("options", "after"), [("", []), ("reapply_sysctl=0", [("warning", "next_boot", "manual")])])
def test_a_profile_of_tuned_yields_only_to_files_that_it_reapplies(host, options, after):
    host.put("/etc/sysctl.d/50-base.conf", "")
    host.put("/usr/lib/sysctl.d/50-vendor.conf", ON)
    with_tuned(host, options, f"[sysctl]\n{OFF}")
    assert "/etc/tuned/own/tuned.conf:2 sets 0" in judged(host, NETWORK)[0].evidence[0]
    fix(host, {IPV4_FORWARDING: 1})
    assert outline(judged(host, NETWORK)) == after


@pytest.mark.parametrize(
    ("cluster", "own", "size"),
    [
        ("[OPTIONS]\nenable: 1\n", "", "262144"),
        ("[OPTIONS]\nenable: 1\n", "[OPTIONS]\nnftables: 1\n[RULES]\n", "524288"),
        ("[OPTIONS]\nenable: 1\n", "[OPTIONS]\n\nnf_conntrack_max: 524000\n", "524288"),
        ("[OPTIONS]\n# enable: 1\n", "", "524288"),
    ],
)
def test_the_firewall_of_proxmox_decides_the_connection_table(host, cluster, own, size):
    key = "net.netfilter.nf_conntrack_max"
    live(host, {key: 262144})
    host.put("/usr/libexec/proxmox/proxmox-firewall")
    host.put("/etc/pve/firewall/cluster.fw", cluster)
    host.put("/etc/pve/local/host.fw", own)
    left = fix(host, minimums={key: 524288})["left"]
    assert read_value(host, key) == size
    assert ["`nf_conntrack_max: 524288` under [OPTIONS]" in reason for reason in left] == [True] * (size == "262144")


def test_proxmox_is_not_told_a_line_that_it_drops(host, read_only):
    live(host, {IPV4_FORWARDING: 0})
    (finding,) = judged(host, NETWORK, node_facts(system={**as_container(host), "platform": "proxmox"}))
    assert "`lxc.include: FILE`, where that file has `lxc.sysctl.net.ipv4.ip_forward = 1`" in finding.fix.text


@pytest.mark.parametrize(("more", "subjects"), [({}, [IPV6_FORWARDING]), ({"ipv6_stack": False}, [])])
def test_the_former_name_of_ipv6_stack_counts(host, more, subjects):
    findings = judged(host, NETWORK, variables={"enable_dual_stack_networks": True, **more})
    assert [finding.subject for finding in findings if finding.blocks_now] == subjects

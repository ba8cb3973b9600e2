"""What kubeadm and Kubespray would refuse."""

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.topics.install.probe import probe_kernel_options
from ansible_collections.kubeready.node.plugins.module_utils.topics.install.traffic import probe_traffic
from support.install import faults, fresh_node, warnings


def test_a_fit_node_has_no_fault():
    assert (faults(fresh_node()), warnings(fresh_node())) == (set(), set())


@pytest.mark.parametrize(
    ("cpus", "mib", "how", "is_refused"),
    [
        (1, 2048, {}, True),
        (2, 1600, {}, True),
        (1, 1024, {"group": "kube_node"}, False),
        (1, 1000, {"group": "kube_node"}, True),
        (1, 1000, {"group": "kube_node", "ignore_assert_errors": True}, False),
        (1, 2048, {"kubeadm_ignore_preflight_errors": ["NumCPU"]}, False),
        (1, 1000, {"group": None}, False),
    ],
)
def test_floors(cpus, mib, how, is_refused):
    facts = fresh_node()
    facts["sections"]["machine"]["memory"] = mib * 2**20
    facts["sections"]["machine"]["machine"]["cpus"] = cpus
    assert faults(facts, **how) == ({("resources.low", "fails")} if is_refused else set())


@pytest.mark.parametrize(
    ("release", "variables", "outcome"),
    [
        ("4.18.0-553.el8.x86_64", {"kube_version": "1.31.4"}, None),
        ("4.18.0-553.el8.x86_64", {"kube_version": "v1.32.0"}, "fails"),
        ("4.18.0-553.el8.x86_64", {"kube_version": "1.34.0"}, None),
        ("4.18.0-553.el8.x86_64", {}, "fails"),
        ("5.10.0-28-amd64", {"kube_proxy_mode": "nftables"}, "fails"),
    ],
)
def test_kernel_releases(release, variables, outcome):
    assert faults(fresh_node(kernel=release), **variables) == ({("kernel.unsupported", outcome)} if outcome else set())


def test_kernel_options_are_read_where_kubeadm_reads_them(host):
    host.put("/proc/sys/kernel/osrelease", "6.1.0\n")
    assert probe_kernel_options(host, ["A"])["file"] is None
    host.put("/usr/lib/modules/6.1.0/config", "CONFIG_A=y\n# CONFIG_B is not set\nCONFIG_C=m\nCONFIG_BB=y\n")
    assert probe_kernel_options(host, ["A", "B", "C"])["enabled"] == ["A", "C"]


@pytest.mark.parametrize(
    ("program", "version", "outcome"),
    [
        ("nsenter", "1.32.0", "fails"),
        ("nsenter", "1.33.0", None),
        ("iptables", "1.31.0", "fixes"),
        ("modinfo", None, "fails"),
    ],
)
def test_programs(program, version, outcome):
    facts = fresh_node()
    facts["sections"]["machine"]["machine"]["absent_programs"] = [program]
    assert faults(facts, kube_version=version) == ({("programs.missing", outcome)} if outcome else set())


@pytest.mark.parametrize(
    ("how", "finding_id"),
    [
        ({"name": "Node_1"}, "hostname.invalid"),
        ({"ip": "10.0.2.99"}, "network.address_missing"),
        ({"sizes": {"kube_control_plane": 2, "etcd": 2}}, "inventory.invalid"),
        ({"sizes": {"kube_node": 2}}, "inventory.invalid"),
        ({"kube_service_addresses": "10.233.0.0"}, "inventory.invalid"),
        ({"kube_network_plugin": "cilium"}, "inventory.invalid"),
        ({"kube_network_plugin": "flannel", "kube_pods_subnet": "10.1.0.0/23"}, "inventory.invalid"),
        ({"kube_network_plugin": "none", "kube_pods_subnet": "10.1.0.0/23"}, "inventory.invalid"),
        ({"container_manager": "podman"}, "inventory.invalid"),
        ({"cert_management": "vault"}, "inventory.invalid"),
        ({"cilium_deploy_additionally": True}, "inventory.invalid"),
    ],
)
def test_kubesprays_asserts(how, finding_id):
    assert faults(fresh_node(), **how) == {(finding_id, "fails")}


@pytest.mark.parametrize(("prefix", "outcome"), [(20, "fails"), (18, "fails"), (16, "breaks")])
def test_kubespray_sees_an_overlap_only_if_the_pods_lie_within_the_services(prefix, outcome):
    ranges = {"kube_pods_subnet": f"10.233.0.0/{prefix}", "kube_service_addresses": "10.233.0.0/18"}
    assert faults(fresh_node(), **ranges) == {("inventory.invalid", outcome)}


@pytest.mark.parametrize(("pods", "is_too_small"), [("fd00::/119", True), ("fd00::/118", False)])
def test_each_of_three_nodes_needs_its_share_of_ipv6(pods, is_too_small):
    found = faults(fresh_node(), kube_network_plugin="flannel", ipv6_stack=True, kube_pods_subnet_ipv6=pods)
    assert (("inventory.invalid", "fails") in found) == is_too_small


def test_an_unlisted_system_and_an_empty_resolv_conf():
    facts = fresh_node()
    facts["sections"]["machine"]["machine"]["os_id"] = "arch"
    facts["sections"]["dns"]["files"]["/etc/resolv.conf"]["nameservers"] = []
    assert faults(facts) == {("os.unsupported", "fails"), ("network.no_nameserver", "fails")}
    assert faults(facts, allow_unsupported_distribution_setup=True, upstream_dns_servers=["192.0.2.1"]) == set()


def test_leftovers_stop_kubeadm_and_not_kubespray():
    facts = fresh_node()
    facts["sections"]["machine"]["machine"]["occupied"] = ["/etc/kubernetes/pki/ca.crt", "/var/lib/etcd"]
    assert (faults(facts), faults(facts, group=None)) == (set(), {("kubeadm.leftovers", "fails")})


def test_what_the_clusters_traffic_would_meet(host, monkeypatch):
    for name in ("https_proxy", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)
    host.put("/run/systemd/system/.keep")
    host.programs["systemctl"] = lambda argv: "\n\n".join(
        f"Id={name}\nActiveState={'active' if name in ('firewalld.service', 'ufw.service') else 'inactive'}"
        for name in argv[4:]
    )
    host.put("/proc/net/fib_trie", "  |-- 10.0.2.0\n     /24 link UNICAST\n  |-- 10.0.2.15\n     /32 host LOCAL\n")
    host.put("/proc/net/route", "Iface\ntun0 0000000A 00000000 0001 0 0 0 000000FF 0 0 0\n")
    host.put("/etc/environment", 'export https_proxy="http://me:hunter2@proxy"\nno_proxy=10.0.2.0/24\n')
    facts = fresh_node()
    traffic = facts["sections"]["traffic"] = probe_traffic(host)
    assert (traffic["addresses"], traffic["routes"]) == (["10.0.2.15"], {"10.0.0.0/8": "tun0"})
    assert traffic["firewalls"] == ["firewalld"]
    assert "hunter2" not in str(traffic)
    assert warnings(facts) == {"network.firewall", "network.proxy", "network.range_clash"}

    traffic["proxies"]["/etc/environment"]["no_proxy"] += ",172.20.0.0/14"
    assert warnings(facts, kube_pods_subnet="172.20.0.0/16", kube_service_addresses="172.21.0.0/16") == {
        "network.firewall"
    }


@pytest.mark.parametrize(
    ("port", "holder", "how", "is_refused"),
    [
        (10259, "httpd", {}, True),
        (10259, "httpd", {"group": "kube_node"}, False),
        (6443, "haproxy", {"group": "kube_node"}, True),
        (6443, "haproxy", {"group": "kube_node", "loadbalancer_apiserver": {"port": 6443}}, False),
        (2379, "httpd", {"group": "etcd"}, True),
        (2379, "etcd", {"group": "etcd"}, False),
    ],
)
def test_ports(port, holder, how, is_refused):
    facts, process = fresh_node(), {"name": holder, "pid": 9, "unit": None, "is_listening": True}
    facts["sections"]["control_plane_ports"] = {str(port): {"state": "taken", "holders": [process]}}
    assert faults(facts, **how) == ({("port.in_use", "fails")} if is_refused else set())


@pytest.mark.parametrize(
    ("os_id", "absent", "is_refused"),
    [("amzn", ["amazon-linux-extras"], True), ("amzn", [], False), ("debian", ["amazon-linux-extras"], False)],
)
def test_kubespray_knows_only_amazon_linux_2(os_id, absent, is_refused):
    facts = fresh_node()
    facts["sections"]["machine"]["machine"].update(os_id=os_id, absent_programs=absent)
    assert faults(facts, ignore_assert_errors=True) == ({("os.unsupported", "fails")} if is_refused else set())
    assert faults(facts, group=None) == set()


@pytest.mark.parametrize(
    ("setting", "more", "finding_id"),
    [
        ({"name": "vm.overcommit_memory", "value": 2}, {}, "sysctl.kernel_defaults"),
        ({"name": "kernel/panic", "value": "0"}, {}, "sysctl.kernel_defaults"),
        ({"name": "vm.overcommit_memory", "value": 2}, {"kubelet_protect_kernel_defaults": False}, None),
        ({"name": "vm.overcommit_memory", "value": True}, {}, None),
        ({"name": "net.ipv4.conf.all.forwarding", "value": 0}, {}, "sysctl.network"),
        ({"name": "net.ipv6.conf.all.forwarding", "value": 0}, {}, None),
        ("vm.swappiness=1", {}, "inventory.invalid"),
    ],
)
def test_additional_sysctl_comes_last(setting, more, finding_id):
    assert faults(fresh_node(), additional_sysctl=[setting], **more) == (
        {(finding_id, "fails")} if finding_id else set()
    )


@pytest.mark.parametrize("modprobe_fails", [True, False])
def test_kubespray_loads_br_netfilter_under_calico_too(modprobe_fails):
    facts = fresh_node()
    module = facts["sections"]["kernel_modules"]["modules"]["br_netfilter"]
    module.update(state="available", denied_by="/etc/modprobe.d/cis.conf:1", modprobe_fails=modprobe_fails)
    assert faults(facts, kube_network_plugin="calico") == ({("modules.missing", "fails")} if modprobe_fails else set())

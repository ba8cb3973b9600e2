import json
from pathlib import Path

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.topics.dns.probe import probe_resolvers
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.dns.check import looping, pod_nameservers
from support.kubelet import CONFIG, HEADER
from support.nodes import SAMPLES

EXPECTED = json.loads((SAMPLES / "expected.json").read_text())["resolv"]
UPLINKS = "/run/systemd/resolve/resolv.conf"
COREFILE = "/var/lib/kubelet/pods/1/volumes/kubernetes.io~configmap/config-volume/Corefile"


@pytest.fixture
def stubbed(folder_node, host):
    host.put("/etc/resolv.conf", "# stub\nnameserver 127.0.0.53\n")
    host.put(UPLINKS, "nameserver 192.0.2.53\n")
    folder_node.run("systemd-resolved.service")
    return folder_node


@pytest.mark.parametrize("name", EXPECTED)
def test_samples(folder_node, host, name):
    expected = {key: answer["value"] for key, answer in EXPECTED[name].items() if key != "note"}
    host.put("/etc/resolv.conf", (SAMPLES / name).read_bytes())
    file = probe_resolvers(host, [], "/var/lib/kubelet")["files"]["/etc/resolv.conf"]
    assert [server["address"] for server in file["nameservers"]] == expected["nameservers"]
    assert [server["address"] for server in pod_nameservers(file)] == expected["pod_nameservers"]
    assert bool(looping(file, ["10.96.0.10"])) == expected["would_loop"]
    folder_node.configure("clusterDNS: [10.96.0.10]")
    assert any("loop" in finding.summary for finding in folder_node.findings()) == expected["would_loop"]


def test_the_fix_points_at_the_real_servers(stubbed, host):
    stubbed.run()
    (finding,) = stubbed.findings()
    assert (finding.severity, finding.fix.needs) == ("blocker", ("restart",))
    assert finding.evidence[0] == "/etc/resolv.conf:2: nameserver 127.0.0.53"
    assert "re-create the CoreDNS pods" in finding.fix.text
    assert "kubeadm upgrade" in finding.fix.text
    stubbed.apply(finding)
    assert host.read(CONFIG) == f"{HEADER}resolvConf: {UPLINKS}\n"
    assert (stubbed.findings(), stubbed.restarts) == ([], 1)


@pytest.mark.parametrize(
    ("uplinks", "state"),
    [("search .\n", "enabled"), ("nameserver ::1\n", "enabled"), ("nameserver 192.0.2.53\n", "disabled")],
)
def test_no_resolver_is_invented(stubbed, host, uplinks, state):
    host.put(UPLINKS, uplinks)
    stubbed.run("systemd-resolved.service", UnitFileState=state)
    (finding,) = stubbed.findings()
    assert (finding.severity, finding.fix.where, finding.fix.remedies) == ("blocker", "manual", ())


@pytest.mark.parametrize(("value", "summary"), [('""', "an empty resolvConf"), ("/etc/gone", "does not exist")])
def test_an_empty_setting_and_a_missing_file(folder_node, value, summary):
    folder_node.configure(f"resolvConf: {value}")
    (finding,) = folder_node.findings()
    assert (finding.severity, summary in finding.summary) == ("blocker", True)
    assert finding.fix.remedies[0].args == {"settings": {"resolvConf": "/etc/resolv.conf"}, "restart": False}


def test_one_bad_server_among_good_ones_is_a_warning(folder_node, host):
    host.put("/etc/resolv.conf", "nameserver 127.0.0.1\nnameserver 192.0.2.53\n")
    assert [finding.severity for finding in folder_node.findings()] == ["warning"]


def test_a_file_that_no_service_brings_back_is_a_fault_at_the_next_boot(stubbed):
    stubbed.configure(f"resolvConf: {UPLINKS}")
    stubbed.run("systemd-resolved.service", UnitFileState="disabled")
    assert [(finding.severity, finding.when) for finding in stubbed.findings()] == [("warning", ("next_boot",))]


def test_coredns_with_upstreams_of_its_own_cannot_loop(stubbed, host):
    upstreams = {"variables": {"upstream_dns_servers": ["192.0.2.1"]}}
    assert stubbed.findings(**upstreams) == []
    host.put(COREFILE, ".:53 {\n  kubernetes cluster.local\n  # forward . /etc/resolv.conf\n  forward . 192.0.2.1\n}")
    assert stubbed.findings() == []
    host.put(COREFILE, ".:53 {\n  kubernetes cluster.local\n  forward . /etc/resolv.conf\n}")
    assert [finding.severity for finding in stubbed.findings(**upstreams)] == ["blocker"]


@pytest.mark.parametrize(
    ("system", "kubespray", "has_resolved", "where"),
    [
        ("Debian 12", False, True, None),
        ("Debian 12", False, False, "manual"),
        ("Ubuntu 24.04", True, True, None),
        ("Ubuntu 24.04", True, False, "manual"),
        ("Debian 12", True, True, "inventory"),
    ],
)
def test_a_node_with_no_kubelet_is_judged_by_its_installer(stubbed, host, system, kubespray, has_resolved, where):
    del stubbed.units["kubelet.service"]
    host.put("/etc/os-release", f'PRETTY_NAME="{system}"')
    if not has_resolved:
        Path(host.path(UPLINKS)).unlink()
    found = [(finding.severity, finding.fix.where) for finding in stubbed.findings(in_kubespray_groups=kubespray)]
    assert found == ([("warning", where)] if where else [])


@pytest.mark.parametrize(("servers", "is_edited"), [("", True), ("nameserver 192.0.2.1\n", False)])
def test_under_kubespray_only_a_broken_node_is_edited(folder_node, servers, is_edited):
    folder_node.host.put("/etc/resolv.conf", "nameserver 192.0.2.53\n")
    folder_node.host.put("/etc/pods.conf", f"nameserver 127.0.0.53\n{servers}")
    folder_node.configure("resolvConf: /etc/pods.conf\n")
    [finding] = folder_node.findings(in_kubespray_groups=True)
    assert (finding.fix.where, bool(finding.fix.remedies), bool(finding.fix.caveat)) == ("inventory", *[is_edited] * 2)
    assert "set kube_resolv_conf to /etc/resolv.conf" in finding.fix.text


@pytest.mark.parametrize(
    ("system", "advice"),
    [
        ("Ubuntu 24.04", "enable and start systemd-resolved, or set kube_resolv_conf to /etc/resolv.conf with -e"),
        ("Debian 12", "set kube_resolv_conf to /etc/resolv.conf."),
    ],
)
def test_advice_for_an_absent_file_is_what_kubespray_heeds(folder_node, host, system, advice):
    host.put("/etc/os-release", f'PRETTY_NAME="{system}"')
    host.put("/etc/resolv.conf", "nameserver 192.0.2.53\n")
    folder_node.configure(f"resolvConf: {UPLINKS}\n")
    [finding] = folder_node.findings(in_kubespray_groups=True)
    assert f"unless you also {advice}" in finding.fix.caveat
    assert "upstream_dns_servers" not in finding.fix.text


@pytest.mark.parametrize("line", ["\ufeffnameserver 192.0.2.1", "nameserver=192.0.2.1", "nameserver dns.example.test"])
def test_a_line_that_gives_no_nameserver_is_named(folder_node, host, line):
    host.put("/etc/resolv.conf", f"{line}\nnameserver 192.0.2.53\n")
    (finding,) = folder_node.findings()
    assert (finding.severity, finding.evidence) == ("warning", ["/etc/resolv.conf:1"])


def test_a_nameserver_with_no_address_blocks_and_is_never_the_cure(stubbed, host):
    host.put(UPLINKS, "nameserver 192.0.2.53\nnameserver \r\n")
    assert [finding.fix.where for finding in stubbed.findings()] == ["manual"]
    stubbed.configure(f"resolvConf: {UPLINKS}")
    (finding,) = stubbed.findings()
    assert (finding.severity, finding.evidence[0]) == ("blocker", f"{UPLINKS}:2")

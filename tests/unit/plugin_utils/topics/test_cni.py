import json
import os

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.node.network import probe_network
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.cni import check as cni
from support.joined_node import node_facts, regather
from support.nodes import findings_of, saved_facts

FOLDER, BIN = "/etc/cni/net.d", "/opt/cni/bin"
STANDARD = ("bridge", "host-local", "loopback")
BRIDGE = {"10-a.conflist": json.dumps({"name": "a", "plugins": [{"type": "bridge", "ipam": {"type": "host-local"}}]})}
FLANNEL = {"10-flannel.conflist": json.dumps({"name": "cbr0", "plugins": [{"type": "flannel"}]})}


def probed(host, configs, programs=STANDARD, ready=True, runtime="containerd", **node):
    for name, text in configs.items():
        host.put(f"{FOLDER}/{name}", text)
    for name in programs:
        host.put(f"{BIN}/{name}", "program").chmod(0o755)
    facts = node_facts(**node)
    facts["sections"]["network"] = probe_network(host, "/var/lib/kubelet", FOLDER)
    facts["sections"]["runtime"].update(name=runtime, is_dockershim=runtime == "docker")
    cri = facts["sections"]["runtime"]["cri"]
    cri["conditions"]["NetworkReady"] = {"ok": ready, "message": "" if ready else "cni plugin not initialized"}
    if ready is None:
        cri.update(state="down", conditions={})
    regather(host, facts, cni.CHECK)
    return facts


def only(facts):
    (finding,) = findings_of(facts, "cni")
    return finding


def test_healthy():
    assert findings_of(saved_facts(), "cni") == []


def test_no_configuration(host):
    os.makedirs(host.path(f"{FOLDER}/folder.conf"))
    finding = only(probed(host, {"calico-kubeconfig": "token", "10-a.conflist.bak": "{}"}, ready=False))
    assert finding.blocks_now
    assert finding.summary.startswith(f"{FOLDER} holds no network configuration")
    assert "cni plugin not initialized" in finding.evidence[-1]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("00.conflist", "", "not JSON"),
        ("00.conflist", "[]", "list of plugins"),
        ("00.conflist", '{"name": "a", "type": "bridge"}', "list of plugins"),
        ("00.conflist", '{"name": "a", "plugins": []}', "is empty"),
        ("00.conflist", '{"plugins": [{"type": "bridge"}]}', "no name"),
        ("00.conf", BRIDGE["10-a.conflist"], "no type"),
    ],
)
def test_containerd_stops_at_a_bad_first_file(host, name, text, said):
    finding = only(probed(host, {name: text, **BRIDGE}, ready=False))
    assert f"{FOLDER}/{name} is invalid" in finding.summary
    assert said in finding.evidence[0]


def test_later_files_do_not_count(host):
    assert findings_of(probed(host, {**BRIDGE, "20.conf": "{", "30.conf": '{"type": "gone"}'}), "cni") == []


def test_not_ready_with_good_files(host):
    assert "has not loaded" in only(probed(host, BRIDGE, ready=False)).summary


@pytest.mark.parametrize("absent", STANDARD)
def test_a_missing_program_though_the_runtime_says_ready(host, absent):
    finding = only(probed(host, BRIDGE, set(STANDARD) - {absent}))
    assert finding.blocks_now
    assert finding.summary.endswith(f"{BIN} lacks a working {absent}")


@pytest.mark.parametrize(("content", "mode", "said"), [("", 0o755, "empty file"), ("x", 0o644, "not executable")])
def test_a_program_that_cannot_run(host, content, mode, said):
    host.put(f"{BIN}/bridge", content).chmod(mode)
    assert said in only(probed(host, BRIDGE, STANDARD[1:])).evidence[0]


def test_containerd_2_may_do_without_loopback(host):
    facts = probed(host, BRIDGE, STANDARD[:2])
    facts["sections"]["runtime"]["cri"]["version"] = "v2.1.4"
    assert only(facts).severity == "warning"


def test_flannel_needs_its_delegates_and_its_daemon(host):
    facts = probed(host, FLANNEL, ("flannel", "loopback"))
    summaries = [finding.summary for finding in findings_of(facts, "cni")]
    assert [text.split()[-1] for text in summaries] == ["host-local", "/run/flannel/subnet.env"]
    host.put("/run/flannel/subnet.env")
    assert findings_of(probed(host, FLANNEL), "cni") == []


def test_cri_o_is_taken_at_its_word(host):
    assert findings_of(probed(host, BRIDGE, programs=(), runtime="crio"), "cni") == []


def test_a_configuration_that_only_the_running_containerd_has(host):
    finding = only(probed(host, {}))
    assert (finding.severity, finding.when) == ("warning", ("next_boot",))


def test_with_the_runtime_down_the_files_give_a_warning(host):
    assert only(probed(host, {}, ready=None)).severity == "warning"


def test_dockershim_needs_a_configuration_only_if_told_to(host):
    assert findings_of(probed(host, {}, ready=None, runtime="docker"), "cni") == []
    assert only(probed(host, {}, ready=None, runtime="docker", flags={"network-plugin": "cni"})).blocks_now


@pytest.mark.parametrize("state", ["absent", "unjoined"])
def test_normal_before_there_is_a_kubelet(host, state):
    assert only(probed(host, {}, programs=(), ready=False, state=state)).severity == "info"

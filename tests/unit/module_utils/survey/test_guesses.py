import json
import time

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.survey.request import key_of
from support.joined_node import KUBECONFIG, Servers
from support.runtime import CRI, GOOD, PASSWORD, WITH_PASSWORD
from support.usual_nodes import CONTAINERD, KUBEADM_CONFIG, UsualNode

CONNECTING = {"probe_apiserver", "probe_healthz", "probe_endpoint", "probe_orphans", "probe_claim_retries"}
CONNECTING |= {"probe_membership", "probe_pods", "probe_parts"}
RAW = {"probe_file", "probe_glob"}
VOLATILE = {"age", "started_at", "clock", "seconds", "bytes_available", "bytes_for_root", "inodes_free", "time"}


@pytest.fixture
def node(host, monkeypatch):
    with Servers(host) as servers:
        yield UsualNode(host, servers, monkeypatch)


def steady(value):
    if isinstance(value, dict):
        return {key: steady(each) for key, each in value.items() if key not in VOLATILE}
    return list(map(steady, value)) if isinstance(value, list) else value


def runs_of_audit(node):
    """Guesses change no fact, and neither connect nor hand out a file unless the controller would ask for that."""
    expected, asked = node.facts_without_guesses()
    assert steady(node.session().facts()) == steady(expected)
    for request in node.guessed:
        if request["probe"] in ("probe_apiserver", "probe_membership"):
            wanted = [json.loads(key)[2] for key in asked if request["probe"] in key]
            assert steady(request["args"]) in steady(wanted)
        elif request["probe"] in CONNECTING | RAW:
            assert key_of(request) in asked
    return len(node.runs)


def guessed_probes(node):
    return {request["probe"] for request in node.guessed}


@pytest.mark.parametrize(
    "kind", ["fresh", "containerd", "unjoined", "standalone", "worker", "control_plane", "guest", "crio", "kubespray"]
)
def test_a_usual_node_takes_one_run(node, kind):
    getattr(node, kind)()
    assert runs_of_audit(node) == 1, node.runs[1]["requests"]


@pytest.mark.parametrize(
    ("config", "flags"),
    [
        ("", "--rotate-certificates=false --cert-dir=/pki/ --resolv-conf="),
        ("tlsCertFile: /pki/a.crt\ntlsPrivateKeyFile: /pki/a.key\nreadOnlyPort: 10255\n", "--address=::"),
        ("", "--image-credential-provider-config=/etc/providers.yaml --healthz-port=0"),
    ],
)
def test_flags_and_settings_are_followed(node, config, flags):
    node.worker(config, flags)
    assert runs_of_audit(node) == 1, node.runs[1]["requests"]


def test_a_joined_node_is_asked_each_thing_once_and_no_secret_becomes_a_fact(node):
    node.kubespray()
    facts = node.session().facts()
    assert [attempt["failed"] for attempt in facts["sections"]["apiserver"]["attempts"]] == [None]
    asked = sorted(head.split()[1].split("/")[1] for head in node.servers.heard)
    assert asked == ["api", "api", "apis", "healthz", "version"]
    assert PASSWORD not in json.dumps(facts)
    assert "PRIVATE KEY" not in json.dumps(node.runs)


def test_an_awaited_kubelet_takes_one_run_and_is_up_before_the_rest_is_asked(node):
    node.worker()
    show, is_up = node.host.programs["systemctl"], []

    def slowly(argv):
        if "kubelet.service" in argv and not is_up:
            time.sleep(0.5)
            is_up.append(True)
        assert is_up
        return show(argv)

    node.host.programs["systemctl"] = slowly
    assert "runtime" in node.session().facts(kubelet_wait=30)["sections"]
    assert len(node.runs) == 1


def test_a_wrong_guess_costs_a_second_run(node):
    node.containerd(GOOD + f'[{CRI}]\n  cni = {{ conf_dir = "/etc/other" }}\n')
    assert runs_of_audit(node) == 2
    assert [each["args"]["cni_directory"] for each in node.guessed if "cni_directory" in each["args"]] == [
        "/etc/cni/net.d"
    ]
    assert [each["args"]["cni_directory"] for each in node.runs[1]["requests"]] == ["/etc/other"]


@pytest.mark.parametrize("config", ["x: &anchor 1\n", "providerID: |\n  rotateCertificates: false\n"])
def test_yaml_that_is_not_plain_is_left_to_the_controller(node, config):
    node.worker(config)
    assert runs_of_audit(node) == 2
    assert not guessed_probes(node) & CONNECTING


def test_no_server_is_tried_with_files_that_the_kubelet_has_not_accepted(node):
    node.worker()
    node.host.put(KUBEADM_CONFIG, node.host.read(KUBEADM_CONFIG) + "maxPods: many\n")
    runs_of_audit(node)
    assert node.servers.heard == []
    assert not guessed_probes(node) & {"probe_apiserver", "probe_healthz"}


def test_only_the_current_context_is_tried(node):
    node.worker()
    other = f"- name: other\n  cluster:\n    server: https://127.0.0.1:{node.servers.closed()}\n"
    node.host.put(KUBECONFIG, node.host.read(KUBECONFIG).replace("clusters:\n", f"clusters:\n{other}"))
    assert runs_of_audit(node) == 1
    node.servers.heard.clear()
    node.host.put(KUBECONFIG, node.host.read(KUBECONFIG).replace("current-context: node", "current-context: gone"))
    runs_of_audit(node)
    assert node.servers.heard == []


def test_a_dormant_runtime_is_not_woken(node):
    node.worker()
    node.start("containerd.socket")
    node.units["containerd.service"].update(ActiveState="inactive", MainPID=0)
    assert runs_of_audit(node) == 1
    assert "probe_endpoint" not in guessed_probes(node)


def test_a_runtime_that_listens_elsewhere_is_not_guessed(node):
    node.containerd(GOOD + '[grpc]\n  address = "/run/other.sock"\n')
    assert runs_of_audit(node) == 2


@pytest.mark.parametrize(
    "text",
    [
        'imports = ["/etc/secret.toml"]\n[cut',
        "x = '''\nimports = [\"/etc/secret.toml\"]\n'''\n",
        '[x]\nimports = ["/etc/secret.toml"]\n',
    ],
)
def test_a_file_that_containerd_does_not_import_stays_on_the_node(node, text):
    node.host.put("/etc/secret.toml", WITH_PASSWORD)
    node.containerd(GOOD if "[cut" in text else text)
    if "[cut" in text:
        node.host.put(CONTAINERD, text)
    runs_of_audit(node)
    assert not guessed_probes(node) & RAW


def test_a_guess_that_hangs_is_not_waited_for_twice(node):
    node.worker()
    node.host.programs["journalctl"] = lambda argv: time.sleep(600)
    assert node.session(probe_timeout=6).facts()["unknown"]["claims"].startswith("no answer within")
    assert len(node.runs) == 1


@pytest.mark.parametrize(("seconds", "runs"), [(0, 1), (600, 2)])
def test_a_late_guess_counts_if_it_ends_and_is_asked_again_if_not(node, seconds, runs):
    node.worker()
    node.host.programs["kubelet"] = lambda argv: time.sleep(3) or "Kubernetes v1.34.3\n"
    late = time.monotonic() + 7
    node.host.programs["journalctl"] = lambda argv: time.sleep(seconds * (time.monotonic() < late)) or ""
    assert node.session(probe_timeout=8).facts()["sections"]["claims"] == []
    assert len(node.runs) == runs

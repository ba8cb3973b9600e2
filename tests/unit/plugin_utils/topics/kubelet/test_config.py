import json
from pathlib import Path

import pytest
import yaml
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed
from ansible_collections.kubeready.node.plugins.plugin_utils.model.version import Version
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from support.kubelet import CONFIG, EXTRA_ARGS, HEADER, UNIT
from support.nodes import FIXTURES

VERDICTS = yaml.safe_load((FIXTURES / "kubelet_verdicts.yaml").read_text())


def summaries(node, severity="blocker", **intent):
    return [finding.summary for finding in node.findings(**intent) if finding.severity == severity]


@pytest.mark.parametrize("name", VERDICTS["rows"])
def test_verdicts_are_those_of_the_real_kubelet(folder_node, host, name):
    row = VERDICTS["rows"][name]
    host.put(CONFIG, row.get("file", VERDICTS["base"] + row.get("add", "")))
    host.put("/etc/conf.d/10.conf" if "drop_in" in row else "/etc/conf.d/README", row.get("drop_in", "not: [yaml"))
    host.put(EXTRA_ARGS, f"ARGS=--config-dir=/etc/conf.d {row.get('flags', '')}")
    blockers = [finding for finding in folder_node.findings() if finding.severity == "blocker"]
    assert {finding.id for finding in blockers} == ({"kubelet.config_invalid"} if "exits" in row else set())
    if "exits" in row:
        assert row["found"].replace("CONFIG", CONFIG) in blockers[0].summary


def test_a_healthy_node_has_no_finding(folder_node):
    assert folder_node.findings(target=Version(1, 36)) == []


def test_a_missing_file_blocks_a_node_that_has_joined(folder_node, host):
    Path(host.path(CONFIG)).unlink()
    assert summaries(folder_node) == [f"kubelet exits: {CONFIG} does not exist"]


def test_a_node_that_waits_for_kubeadm_is_normal(folder_node, host):
    Path(host.path(CONFIG)).unlink()
    Path(host.path("/var/lib/kubelet/pods")).rename(host.path("/gone"))
    assert [(found.id, found.severity) for found in folder_node.findings()] == [("kubelet.config_missing", "info")]


def test_a_folder_in_the_place_of_the_file_stops_the_kubelet(folder_node, host):
    Path(host.path(CONFIG)).unlink()
    Path(host.path(CONFIG)).mkdir()
    blockers = [found.id for found in folder_node.findings() if found.severity == "blocker"]
    assert blockers == ["kubelet.config_invalid"]


@pytest.mark.parametrize("flag", ["config-dir", "image-credential-provider-config"])
def test_a_flag_names_what_is_absent(folder_node, flag):
    folder_node.pass_flags(f"--{flag}=/etc/absent")
    assert summaries(folder_node) == ["kubelet exits: /etc/absent does not exist"]


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("failSwapon: false", f"failSwapon is no setting of the kubelet; did you mean failSwapOn? ({CONFIG}:3)"),
        ("max-pods: 5", "did you mean maxPods?"),
        ("swapBehavior: NoSwap", "did you mean memorySwap.swapBehavior?"),
        ("memorySwap:\n  swapBehaviour: NoSwap", f"did you mean memorySwap.swapBehavior? ({CONFIG}:4)"),
        ("memorySwap.swapBehavior: Wrong", "is no setting of the kubelet"),
        ("maxPods: 1\nmaxPods: 2", f"maxPods is set twice, and only the last counts ({CONFIG}:4)"),
        ("memoryReservationPolicy: None", "ignores memoryReservationPolicy before 1.36"),
    ],
)
def test_a_key_that_the_kubelet_ignores_is_a_warning(folder_node, text, summary):
    folder_node.configure(text)
    (finding,) = folder_node.findings()
    assert finding.severity == "warning"
    assert summary in finding.summary


def test_nothing_is_claimed_past_the_newest_known_release(folder_node):
    folder_node.version = "1.40.0"
    folder_node.configure("someNewThing: 1\nfeatureGates: {SomeNewGate: true}\n")
    assert [finding.severity for finding in folder_node.findings()] == ["info"]
    assert [finding.severity for finding in folder_node.findings(target=Version(1, 41))] == ["info", "warning"]
    folder_node.configure("cpuManagerPolicy: dynamic")
    assert [finding.severity for finding in folder_node.findings()] == ["warning"]


def test_what_installers_write_has_no_finding(folder_node):
    folder_node.configure(
        "authentication:\n  anonymous: {enabled: false}\n  webhook: {cacheTTL: 0s, enabled: true}\n"
        "authorization: {mode: Webhook, webhook: {cacheAuthorizedTTL: 0s}}\nclusterDNS:\n- 10.96.0.10\n"
        "containerRuntimeEndpoint: ''\ncrashLoopBackOff: {}\nimageMaximumGCAge: 0s\nmemorySwap: {}\n"
        "logging: {flushFrequency: 0, options: {json: {infoBufferSize: '0'}}}\nshutdownGracePeriod: 60s\n"
        "shutdownGracePeriodCriticalPods: 20s\nprotectKernelDefaults: True\naddress: 0.0.0.0\npodPidsLimit: -1\n"
        "kubeReserved: {cpu: 100m, memory: 256Mi, pid: '1000'}\nevictionHard: {nodefs.available: 0%}\n"
    )
    assert folder_node.findings(target=Version(1, 36)) == []


def test_what_only_looks_like_a_secret_is_judged_as_written(folder_node):
    folder_node.version = "1.28.0"
    labels = "--node-labels=image=ubuntu.0123456789abcdef,token=a"
    folder_node.pass_flags(f"--feature-gates=CSINodeExpandSecret=true,NodeSwap=true {labels}")
    assert folder_node.findings(target=Version(1, 30)) == []


def test_gates_that_depend_on_each_other(folder_node, host):
    def kubelet(argv):
        said = "B is enabled, but depends on features that are disabled: [A]"
        return Completed(1, "", said) if argv[-1] == "--feature-gates=A=false,C=true" else usual(argv)

    usual, host.programs["kubelet"] = host.programs["kubelet"], kubelet
    folder_node.configure("featureGates: {A: false, C: true}")
    assert [finding.subject for finding in folder_node.findings()] == ["featureGates.A"]


@pytest.mark.parametrize(
    ("version", "gates", "starts"),
    [
        ("1.27.0", "AllAlpha: true", True),
        ("1.27.0", "AllBeta: true", False),
        ("1.29.0", "AllAlpha: true", False),
        ("1.29.0", "AllBeta: true", True),
        ("1.31.0", "AllBeta: false", False),
        ("1.31.0", "AllBeta: false, NodeSwap: true", True),
        ("1.34.0", "AllBeta: false", True),
    ],
)
def test_a_gate_follows_only_the_switch_of_its_own_stage(folder_node, version, gates, starts):
    folder_node.version = version
    folder_node.configure(f"featureGates: {{{gates}}}\nmemorySwap: {{swapBehavior: LimitedSwap}}\n")
    assert ["NodeSwap is off" in summary for summary in summaries(folder_node)] == ([] if starts else [True])


def test_the_binary_has_the_last_word_on_gates(folder_node):
    folder_node.configure("featureGates:\n  CPUManager: true\n  Nodeswap: true\n  KubeletPodResources: true\n")
    folder_node.unknown_gates = {"CPUManager", "Nodeswap"}
    assert summaries(folder_node) == [
        f"kubelet exits: the feature gate CPUManager was removed in 1.33 ({CONFIG}:4)",
        f"kubelet exits: the kubelet knows no feature gate Nodeswap ({CONFIG}:5)",
    ]


def test_an_upgrade_names_the_first_release_that_stops(folder_node):
    folder_node.version = "1.29.4"
    folder_node.run()
    gates = "featureGates: {NodeSwap: true, AppArmor: false, VendorsOwn: true}\n"
    folder_node.configure(gates + "memorySwap: {swapBehavior: UnlimitedSwap}\nfailCgroupV1: 'no'\n")
    assert summaries(folder_node) == []
    assert sorted(summary.split(" (")[0] for summary in summaries(folder_node, target=Version(1, 36))) == [
        "kubelet 1.30 will not start: memorySwap.swapBehavior cannot be 'UnlimitedSwap'",
        "kubelet 1.31 will not start: failCgroupV1 must be true or false, without quotes",
        "kubelet 1.31 will not start: the feature gate AppArmor is locked to true",
    ]


def test_defaults_then_file_then_drop_ins_then_flags(folder_node, host):
    folder_node.configure(
        "maxPods: 1\nport: 2\nhealthzPort: 3\nresolvConf: resolv.conf\nfeatureGates: {A: true, B: true}\n"
        "kubeReserved: {memory: 1Mi}\nsystemReserved: {memory: 1Mi}\n"
    )
    host.put("/etc/conf.d/1.conf", HEADER + "maxPods: 4\nport: null\nsystemReserved: {cpu: 1m}\n")
    host.put("/etc/conf.d/2/x.conf", HEADER + "maxPods: 5\n")
    flags = "--healthz-port 6 --feature-gates=B=false --kube-reserved=cpu=1m --kube-reserved=pid=9"
    folder_node.pass_flags(f"--config-dir=/etc/conf.d {flags}")
    node = Node(folder_node.session().facts())
    assert node.sourced_setting("maxPods") == (5, "/etc/conf.d/2/x.conf:3")
    assert node.sourced_setting("healthzPort") == (6, f"{EXTRA_ARGS}:1 (--healthz-port)")
    assert node.sourced_setting("port") == (10250, "the kubelet's default")
    assert node.setting("resolvConf") == "/var/lib/kubelet/resolv.conf"
    assert node.setting("featureGates") == {"A": True, "B": False}
    assert node.setting("kubeReserved") == {"cpu": "1m", "pid": "9"}
    assert node.setting("systemReserved") == {"cpu": "1m", "memory": "1Mi"}


def test_a_unit_that_changed_on_disk_is_judged_for_the_next_boot(folder_node, host):
    loaded = f"{{ path=/usr/bin/kubelet ; argv[]=/usr/bin/kubelet --config={CONFIG} --kubeconfig=/k ; ignore_errors=no"
    folder_node.run(NeedDaemonReload="yes", ExecStart=loaded)
    host.put(UNIT, "[Service]\nExecStart=/usr/bin/kubelet --config=/etc/moved.yaml\n")
    (finding,) = folder_node.findings()
    assert (finding.id, finding.severity, finding.when) == ("kubelet.config_missing", "warning", ("next_boot",))


def test_a_drop_in_that_systemd_has_not_noticed_is_judged_too(folder_node, host):
    folder_node.run()
    drop_in = "/etc/systemd/system/kubelet.service.d/20.conf"
    host.put(drop_in, "[Service]\nCPUAccounting=yes\n")
    assert folder_node.session().facts()["sections"]["kubelet"]["config_at_boot"] is None
    host.put(drop_in, "[Service]\nEnvironmentFile=/etc/absent\n")
    assert [(finding.id, finding.when) for finding in folder_node.findings()] == [
        ("kubelet.config_missing", ("next_boot",))
    ]


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (ALIAS_BOMB.encode(), "aliases expand"),
        (b"a: &a [*a]", "aliases expand"),
        (b"a: " + b"[" * 2000, "not valid YAML"),
        (b"#" * 2**21, "larger than 1 MiB"),
        (HEADER.encode() + b"# caf\xe9\n", f"not UTF-8 text ({CONFIG}:3)"),
        (HEADER.encode() + b'x: "open\ny: 1\n', f"({CONFIG}:3)"),
        (b"\0" * 100, "a control character"),
        (b"a: !!bool maybe", "not valid YAML"),
    ],
    ids=range(8),
)
def test_a_hostile_file_is_a_finding(folder_node, host, content, reason):
    host.put(CONFIG, content)
    (summary,) = summaries(folder_node)
    assert reason in summary


def test_no_secret_becomes_a_fact(folder_node):
    folder_node.configure("staticPodURLHeader: {X-Key: [hunter2]}\nstaticPodURL: https://me:hunter2@h/\nmine: hunter2")
    folder_node.pass_flags("--manifest-url-header=X-Key:hunter2 --storage-driver-password hunter2")
    assert "hunter2" not in json.dumps(folder_node.session().facts())


@pytest.mark.parametrize(
    ("content", "line"),
    [(b"\xef\xbb\xbfARGS=--v=2", 1), (b"# caf\xe9\r\nA='\n'\nexport ARGS=--v=2", 4), (b"\nARGS=--v=caf\xe9", 2)],
)
def test_what_systemd_skips_in_an_environment_file_is_named(folder_node, host, content, line):
    host.put(EXTRA_ARGS, content)
    warnings = [finding for finding in folder_node.findings() if finding.severity == "warning"]
    assert [finding.evidence for finding in warnings] == [[f"{EXTRA_ARGS}:{line}"]]


def test_a_required_environment_file_that_is_not_utf_8_blocks(folder_node, host):
    host.put(UNIT, host.read(UNIT).replace("File=-", "File="))
    host.put(EXTRA_ARGS, b"ARGS=--v=2\nexport B=caf\xe9")
    assert summaries(folder_node)[0].endswith(f"as a line is not UTF-8 ({EXTRA_ARGS}:2)")
    host.put(EXTRA_ARGS, "ARGS=--kubeconfig=/k\nB=\ufffd")
    assert summaries(folder_node) == []

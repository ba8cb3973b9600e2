import json
from pathlib import Path

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.node import docker
from ansible_collections.kubeready.node.plugins.plugin_utils.model.version import Version
from support.nodes import findings_of, saved_facts
from support.runtime import CONFIG, CRI, CRI_OFF, CUT, GOOD, PASSWORD, SOCKET, WITH_PASSWORD

DOCKERD = "/usr/bin/dockerd -H fd://"


def verdicts(findings):
    return [(finding.id, finding.severity, *finding.when) for finding in findings]


def use_dockershim(runtime, monkeypatch, driver="systemd"):
    runtime.set_kubelet(version="1.23.6")
    runtime.install("docker", DOCKERD, MainPID=8)
    monkeypatch.setattr(docker, "probe_docker", lambda host, socket_path: {"error": None, "cgroup_driver": driver})


def test_saved_nodes():
    assert findings_of(saved_facts(), ("runtime.", "cgroup.driver")) == []
    (finding,) = findings_of(saved_facts("five_faults"), ("runtime.", "cgroup.driver"))
    assert (finding.id, finding.evidence[0], finding.fix.needs) == ("runtime.cri_disabled", f"{CONFIG}:1", ())


def test_healthy_node_takes_two_rounds_without_guesses_and_its_facts_hold_no_password(runtime):
    runtime.host.put("/etc/containerd/conf.d/a.toml", WITH_PASSWORD)
    runtime.start_with('imports = ["/etc/containerd/conf.d/*.toml"]\n' + WITH_PASSWORD)
    assert PASSWORD not in json.dumps(runtime.facts())
    assert runtime.modules == ["node_probe"] * 2
    assert runtime.findings() == []


def test_facts_survive_a_broken_or_absent_kubelet(runtime):
    runtime.start_with(f'root = "/data"\n{GOOD}[{CRI}.cni]\nbin_dir = "/usr/lib/cni"')
    runtime.kubelet["config"].update(problems=[{"kind": "invalid", "where": "f:1", "text": ""}], origins={})
    for state in ("crash_looping", "absent"):
        runtime.kubelet["state"] = state
        facts = runtime.facts()["sections"]["runtime"]
        assert (facts["name"], facts["root"], facts["cni_bin_directories"]) == ("containerd", "/data", ["/usr/lib/cni"])
        assert (facts["cri"]["state"], facts["cgroup_driver"]) == ("serving", "systemd")


def test_stopped_runtime_is_started_and_enabled_without_consent(runtime):
    runtime.stop(UnitFileState="disabled")
    finding = runtime.finding()
    assert (*verdicts([finding]), finding.fix.needs) == (("runtime.not_running", "blocker", "now", "next_boot"), ())
    runtime.fix(finding)
    assert runtime.orders == ["enable containerd.service", "start containerd.service"]
    assert runtime.findings() == []


def test_masked_runtime_needs_consent(runtime):
    runtime.stop(LoadState="masked", UnitFileState="masked")
    finding = runtime.finding()
    assert finding.fix.needs == ("restart",)
    runtime.fix(finding)
    assert runtime.findings() == []


def test_disabled_runtime_is_a_warning_unless_something_pulls_it_in(runtime):
    runtime.units["containerd.service"]["UnitFileState"] = "disabled"
    assert verdicts(runtime.findings()) == [("runtime.not_running", "warning", "next_boot")]
    runtime.units["containerd.service"]["WantedBy"] = "kubelet.service"
    assert runtime.findings() == []


def test_hung_runtime_leaves_cri_unknown_and_a_deadly_restart_needs_consent(runtime):
    runtime.cri = "hung"
    disabled, hung = runtime.findings()
    assert (disabled.severity, hung.severity, hung.fix.needs) == ("unknown", "blocker", ())
    runtime.units["containerd.service"].update(KillMode="mixed", ControlGroup="/c.service")
    runtime.host.put("/sys/fs/cgroup/c.service/cgroup.procs", "9\n")
    runtime.host.put("/proc/9/comm", "containerd-shim\n")
    fix = runtime.findings()[1].fix
    assert (fix.needs, "KillMode=mixed" in fix.text) == (("restart",), True)


@pytest.mark.parametrize("endpoint", ["/run/crio/crio.sock", "/var/run/docker.sock", "/run/containerd.sock"])
def test_wrong_socket_names_the_right_one(runtime, endpoint):
    runtime.set_kubelet(containerRuntimeEndpoint=f"unix://{endpoint}")
    finding = runtime.finding()
    assert (finding.id, finding.fix.where, SOCKET in finding.fix.text) == ("runtime.not_running", "manual", True)
    assert not any("docker" in Path(path).name for path in runtime.calls)


def test_socket_that_moves_at_the_next_start(runtime):
    runtime.host.put(CONFIG, GOOD + '[grpc]\naddress = "/run/c.sock"')
    assert verdicts(runtime.findings()) == [("runtime.not_running", "warning", "next_boot")]
    runtime.socket = "/run/c.sock"
    runtime.restart()
    assert runtime.finding().severity == "blocker"
    runtime.set_kubelet(containerRuntimeEndpoint="unix:///var/run/c.sock")
    assert runtime.findings() == []


def test_link_to_the_socket_is_followed(runtime):
    Path(runtime.host.path("/run/dockershim.sock")).symlink_to("containerd/containerd.sock")
    runtime.set_kubelet(containerRuntimeEndpoint="unix:///run/dockershim.sock")
    assert (runtime.facts()["sections"]["runtime"]["name"], runtime.findings()) == ("containerd", [])


def test_no_runtime_is_info_until_there_is_a_kubelet(runtime):
    runtime.stop()
    runtime.units.clear()
    assert runtime.finding().severity == "blocker"
    runtime.kubelet.update(state="absent", config=None)
    assert runtime.finding().severity == "info"


def test_kubelet_without_an_endpoint(runtime):
    runtime.set_kubelet("crash_looping", "1.26.1", containerRuntimeEndpoint=None)
    assert "names no runtime endpoint" in runtime.finding().summary
    runtime.set_kubelet(version="1.27.1")
    assert runtime.findings() == []


@pytest.mark.parametrize(("text", "finding_id"), [(CRI_OFF + GOOD, "cri_disabled"), (GOOD + CUT, "config_invalid")])
def test_broken_file_warns_until_the_next_start(runtime, text, finding_id):
    runtime.host.put(CONFIG, text)
    assert verdicts(runtime.findings()) == [(f"runtime.{finding_id}", "warning", "next_boot")]
    runtime.restart()
    assert verdicts(runtime.findings())[0] == (f"runtime.{finding_id}", "blocker", "now", "next_boot")


def test_daemon_that_started_with_a_file_outranks_our_parser(runtime):
    runtime.start_with(GOOD + "lenient = {\n a = 1,\n}\n")
    assert runtime.findings() == []


def test_stale_daemon_only_needs_a_restart(runtime):
    runtime.start_with(CRI_OFF + GOOD)
    runtime.host.put(CONFIG, GOOD)
    finding = runtime.finding()
    assert (finding.id, "not been restarted" in finding.summary) == ("runtime.cri_disabled", True)
    runtime.fix(finding)
    assert runtime.findings() == []


def test_log_shows_what_no_rule_knows_and_its_quotation_is_cut(runtime):
    runtime.stop(ActiveState="failed", Result="exit-code")
    runtime.log = [
        f"Start with config {PASSWORD}",
        f"containerd: failed to load TOML: (3, 1): Can't convert {PASSWORD}",
    ]
    invalid, down = runtime.findings()
    assert (invalid.id, down.fix.remedies) == ("runtime.config_invalid", ())
    assert PASSWORD not in json.dumps(runtime.facts())


def test_unreadable_file_is_unknown(runtime):
    Path(runtime.host.path(CONFIG)).unlink()
    Path(runtime.host.path(CONFIG)).mkdir()
    assert {finding.severity for finding in runtime.findings()} == {"unknown"}


@pytest.mark.parametrize(
    ("kubelet", "containerd", "fits"),
    [("1.22.9", "2.0.0", False), ("1.23.0", "2.0.0", True), ("1.25.0", "1.5.9", True), ("1.26.0", "1.5.9", False)],
)
def test_api_versions(runtime, kubelet, containerd, fits):
    runtime.kubelet["config"]["flags"].append({"name": "container-runtime", "value": "remote", "origin": ""})
    runtime.set_kubelet(version=kubelet)
    runtime.release = containerd
    assert [finding.id for finding in runtime.findings()] == ([] if fits else ["runtime.api_mismatch"])


def test_api_at_a_target_version(runtime):
    assert verdicts(runtime.findings(target=Version(1, 38))) == [("runtime.api_mismatch", "warning", "target_version")]
    runtime.set_kubelet(version="1.24.3")
    runtime.release = "1.5.9"
    assert runtime.finding(target=Version(1, 28)).summary.startswith("at 1.26")


def test_dockershim_ignores_containerds_cri_and_ends_at_1_24(runtime, monkeypatch):
    use_dockershim(runtime, monkeypatch)
    runtime.start_with('disabled_plugins = ["cri"]')
    assert runtime.findings() == []
    assert verdicts(runtime.findings(target=Version(1, 24))) == [("runtime.api_mismatch", "blocker", "target_version")]
    runtime.units["docker.service"]["UnitFileState"] = "disabled"
    assert runtime.finding().summary == "docker.service is not enabled, and will not start at boot"


@pytest.mark.parametrize(("text", "where"), [('{\n"a": 1\n"b": 2}', "daemon.json:3"), ('{"hosts": []}', "daemon.json")])
def test_daemon_json_that_dockerd_rejects(runtime, monkeypatch, text, where):
    use_dockershim(runtime, monkeypatch)
    runtime.host.put("/etc/docker/daemon.json", text)
    finding = runtime.finding()
    assert (finding.id, finding.evidence[0]) == ("runtime.config_invalid", f"/etc/docker/{where}")


def test_dockers_driver_ends_the_kubelet_which_is_the_side_to_change(runtime, monkeypatch):
    use_dockershim(runtime, monkeypatch, driver="cgroupfs")
    runtime.set_kubelet("crash_looping")
    finding = runtime.finding()
    assert finding.summary.startswith("kubelet exits: ")
    assert finding.fix.remedies[0].args == {"settings": {"cgroupDriver": "cgroupfs"}, "restart": False}


def test_socket_activated_daemons_are_not_woken(runtime, monkeypatch):
    runtime.set_kubelet("stopped", containerRuntimeEndpoint="unix:///var/run/cri-dockerd.sock")
    monkeypatch.delattr(docker, "probe_docker")
    for name in ("docker", "cri-docker"):
        runtime.install(name, ActiveState="inactive", UnitFileState="disabled")
        runtime.install(f"{name}.socket")
    assert (runtime.findings(), runtime.calls) == ([], [])
    assert runtime.facts()["sections"]["runtime"]["socket"] is None


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        (".10-crio.conf.swp", b"b0VIM 9.0\0\0", "/etc/crio/crio.conf.d/.10-crio.conf.swp"),
        ("old/10.conf", '[crio.runtime]\ncgroup_manager = "cgroupfs"', "from /etc/crio/crio.conf.d/old/10.conf:2"),
    ],
)
def test_crio_reads_hidden_files_and_subfolders(runtime, name, content, says):
    runtime.set_kubelet(version="1.29.4", containerRuntimeEndpoint="unix:///var/run/crio/crio.sock")
    runtime.install("crio", "/usr/bin/crio", ActiveState="failed")
    runtime.host.put(f"/etc/crio/crio.conf.d/{name}", content)
    blockers = [finding for finding in runtime.findings() if finding.severity == "blocker"]
    assert any(says in line for finding in blockers for line in (finding.summary, *finding.evidence))


def test_crio_is_read_from_its_drop_ins(runtime):
    runtime.set_kubelet(version="1.29.4", containerRuntimeEndpoint="unix:///var/run/crio/crio.sock")
    runtime.install("crio", "/usr/bin/crio", ActiveState="failed")
    runtime.host.put("/etc/crio/crio.conf.d/10.conf", '[crio.runtime]\ncgroup_manager = "cgroupfs"')
    down, mismatch = runtime.findings()
    assert (down.summary, down.fix.remedies[0].args["socket"]) == ("crio.service has failed", "/run/crio/crio.sock")
    assert "crio: cgroupfs, from /etc/crio/crio.conf.d/10.conf:2" in mismatch.evidence

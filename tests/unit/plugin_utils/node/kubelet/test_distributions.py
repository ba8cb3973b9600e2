import json
import time

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.model.version import Version
from ansible_collections.kubeready.node.plugins.plugin_utils.node.endpoint import endpoint_of
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from support.kubelet import HEADER

K3S_CONFIG = "/etc/rancher/k3s/config.yaml"
UNITS = {
    "k3s": ("k3s.service", "server --token hunter2", "k3s version v1.31.4+k3s1 (a562d090)\ngo version go1.22.9\n"),
    "rke2": ("rke2-agent.service", "agent", "rke2 version v1.31.4+rke2r1 (5142beec)\n"),
    "k0s": ("k0sworker.service", "worker --token-file=/etc/k0s/token", "v1.31.4+k0s.0\n"),
    "microk8s": ("snap.microk8s.daemon-kubelite.service", "", ""),
}


def install(folder_node, name, args=None, unit=None):
    host, (usual_unit, usual_args, version) = folder_node.host, UNITS[name]
    path = f"/etc/systemd/system/{unit or usual_unit}"
    host.put(path, f"[Service]\nExecStart=/usr/local/bin/{name} {args or usual_args}\n")
    host.put("/snap/microk8s/current/meta/snap.yaml", "name: microk8s\nversion: v1.31.4\n")
    host.put("/etc/resolv.conf", "nameserver 127.0.0.53\n")
    host.programs[name] = version
    folder_node.units.clear()
    folder_node.run(unit or usual_unit, FragmentPath=path)
    return Node(folder_node.session().facts())


def kill_kubelet(host):
    """Its unit stays active, so the probe waits for its socket with all the patience that it has."""
    host.put("/proc/net/unix", "")
    host.patience = 0.1


@pytest.mark.parametrize("name", UNITS)
def test_a_distribution_has_its_own_defaults_and_its_files_are_not_edited(folder_node, name):
    node = install(folder_node, name)
    assert (node.kubelet["distribution"], node.version, node.setting("failSwapOn")) == (name, (1, 31, 4), False)
    assert folder_node.findings(target=Version(1, 35)) == []
    assert "generates its kubelet's files" in folder_node.fix("kubelet_config", settings={"maxPods": 5})["msg"]


def test_k3s_settings_come_from_its_files_and_its_token_does_not(folder_node, host):
    main = "token: hunter2\nprotect-kernel-defaults: true\nkubelet-arg:\n- max-pods=5\n- --root-dir=/data/kubelet\n"
    host.put(K3S_CONFIG, main)
    host.put(f"{K3S_CONFIG}.d/1.yaml", "kubelet-arg+: fail-swap-on=true\ndocker: true\n")
    host.put(f"{K3S_CONFIG}.d/2.yaml", "# nothing yet\n")
    node = install(folder_node, "k3s", "server --token hunter2 '--kubelet-arg' 'max-pods=6'")
    assert node.sourced_setting("protectKernelDefaults") == (True, f"{K3S_CONFIG}:2 (--protect-kernel-defaults)")
    assert (node.setting("maxPods"), node.setting("failSwapOn"), node.root_dir) == (6, True, "/data/kubelet")
    assert endpoint_of(node).address == "/run/k3s/cri-dockerd/cri-dockerd.sock"
    assert "hunter2" not in json.dumps(node.facts)


def test_a_broken_file_is_the_cause_and_is_not_quoted(platform):
    site = platform("k3s")
    site.host.put(K3S_CONFIG, 'token: "hunter2\n')
    site.kill_kubelet()
    assert (site.cause().id, site.cause().file) == ("kubelet.config_invalid", K3S_CONFIG)
    assert "hunter2" not in json.dumps(site.node().facts)


def test_the_cis_profile_of_rke2_protects_kernel_defaults(folder_node, host):
    host.put("/etc/rancher/rke2/config.yaml", "profile: cis\n")
    assert install(folder_node, "rke2").setting("protectKernelDefaults") is True


def test_microk8s_and_a_stated_resolv_conf_that_loops(folder_node, host):
    args = (
        '--root-dir=${SNAP_COMMON}/k\n#--port=1\n--eviction-hard="nodefs.available<2Gi"\n--resolv-conf /etc/resolv.conf'
    )
    host.put("/var/snap/microk8s/current/args/kubelet", args)
    node = install(folder_node, "microk8s")
    assert (node.root_dir, node.setting("port")) == ("/var/snap/microk8s/common/k", 10250)
    assert node.setting("evictionHard") == {"nodefs.available": "2Gi"}
    assert [(finding.id, finding.fix.where) for finding in folder_node.findings()] == [("dns.loop", "manual")]


@pytest.mark.parametrize(("args", "is_node"), [("controller", False), ("controller --single=true --data-dir=/d", True)])
def test_a_k0s_controller_is_a_node_only_with_a_worker(folder_node, args, is_node):
    node = install(folder_node, "k0s", args, "k0scontroller.service")
    assert (node.has_kubelet, node.root_dir) == (is_node, "/d/kubelet" if is_node else "/var/lib/kubelet")


def test_k3s_is_found_under_another_unit_name(folder_node):
    assert install(folder_node, "k3s", "agent", "k3s-node.service").kubelet["distribution"] == "k3s"


def test_a_distribution_whose_kubelet_is_dead_is_not_running(folder_node, host):
    install(folder_node, "rke2")
    kill_kubelet(host)
    assert not Node(folder_node.session().facts()).kubelet_is_running


@pytest.mark.parametrize("populated", [0, 1])
def test_its_pods_keep_a_node_in_service(folder_node, host, populated):
    install(folder_node, "k3s")
    kill_kubelet(host)
    host.put("/sys/fs/cgroup/cgroup.controllers", "cpu memory\n")
    host.put("/sys/fs/cgroup/kubepods/cgroup.events", f"populated {populated}\nfrozen 0\n")
    assert Node(folder_node.session().facts()).is_in_service == bool(populated)


@pytest.mark.parametrize(
    ("name", "args", "path", "text", "images"),
    [
        ("k3s", "-d /data", K3S_CONFIG, "data-dir: /other", "/data/agent/containerd"),
        ("k3s", "", "/etc/default/kubelet", "K3S_DATA_DIR=/data", "/data/agent/containerd"),
        ("rke2", "", "/etc/rancher/rke2/config.yaml.d/1.yml", "data-dir: /data/", "/data/agent/containerd"),
        ("k0s", "--data-dir=/data", "/etc/k0s/token", "", "/data/containerd"),
    ],
)
def test_the_data_dir_holds_the_images_and_the_credentials(platform, name, args, path, text, images):
    site = platform(name)
    site.install(site.site.unit, f"{site.site.command} {args}")
    site.host.put(path, text)
    site.join(path="/data/kubelet.conf" if name == "k0s" else "/data/agent/kubelet.kubeconfig")
    assert site.verdict().status == "ready"
    site.free[images] = 0.03
    assert site.cause().id == "storage.low"


_STRICT = 'evictionHard: {imagefs.available: "20%"}\n'


@pytest.mark.parametrize(
    ("name", "version", "flag", "path", "cause"),
    [
        ("k3s", "1.34.3", "v=2", "/var/lib/rancher/k3s/agent/etc/kubelet.conf.d/50-own.conf", "storage.low"),
        ("rke2", "1.34.3", "config=/etc/own.yaml", "/etc/own.yaml", "storage.low"),
        ("rke2", "1.34.3", "config-dir=/etc/own", "/etc/own/1.conf", "storage.low"),
        # Its own --eviction-hard outranks the file.
        ("k3s", "1.31.4", "config=/etc/own.yaml", "/etc/own.yaml", None),
        ("k0s", "1.34.3", "v=2", "/run/k0s/kubelet/config.yaml", "storage.low"),
    ],
)
def test_the_kubelets_own_files_count(platform, name, version, flag, path, cause):
    site = platform(name)
    site.version, site.free[site.site.images] = version, 0.19
    site.pass_flag(flag)
    site.host.put(path, HEADER + _STRICT)
    assert site.verdict().cause == cause


def test_the_copy_of_a_file_gives_way_to_the_file(platform):
    site = platform("k3s")
    site.pass_flag("config=/etc/own.yaml")
    site.host.put("/etc/own.yaml", f"{HEADER}maxPods: 5\n")
    site.host.put("/var/lib/rancher/k3s/agent/etc/kubelet.conf.d/10-cli-config.conf", f"{HEADER}podsPerCore: 1\n")
    node = site.node()
    assert (node.sourced_setting("maxPods"), node.setting("podsPerCore")) == ((5, "/etc/own.yaml:3"), None)


@pytest.mark.parametrize("name", ["k3s", "k0s"])
def test_what_each_start_writes_anew_does_not_keep_it_from_starting(platform, name):
    site = platform(name)
    site.stop()
    site.host.put(site.site.config, "\0\0")
    site.join(days=(-400, -35), port=site.servers.closed())
    assert (site.remediate(allow=()).before.cause, site.fixes) == ("kubelet.not_running", [("service", site.site.unit)])


@pytest.mark.parametrize("is_young", [True, False])
def test_the_log_of_rke2s_kubelet_names_a_flag_that_no_table_knows(platform, is_young):
    site = platform("rke2")
    site.kill_kubelet()
    if is_young:
        site.set(site.site.unit, ExecMainStartTimestampMonotonic=int((time.monotonic() - 5) * 1e6))
    site.log = ['time="2026-01-05T07:00:00Z" level=error msg="Kubelet exited: exit status 1"']
    failed = 'E0105 07:00:0{}.000000 9{} run.go:72] "command failed" err="{}"\n'
    site.host.put(
        "/var/lib/rancher/rke2/agent/logs/kubelet.log",
        failed.format(0, 1, "failed to run Kubelet: running with swap on is not supported, please disable swap")
        + failed.format(5, 2, "failed to parse kubelet flag: unknown flag: --max-pod"),
    )
    assert site.cause().id == "kubelet.flag_removed"
    assert "--max-pod" in site.cause().evidence[0]


@pytest.mark.parametrize(("age", "status"), [(10, "blocked"), (7200, "ready")])
def test_the_log_of_rke2s_kubelet_shows_pods_that_fail(platform, age, status):
    site = platform("rke2")
    said = 'failed to \\"CreatePodSandbox\\" for \\"web\\" with CreatePodSandboxError: \\"novel\\"'
    lines = [
        time.strftime("E%m%d %H:%M:%S", time.localtime(time.time() - age - 15 * attempt))
        + f'.000000 9 pod_workers.go:1] "Error syncing pod, skipping" err="{said}" pod="a/web" podUID="{uid}"\n'
        for attempt in (4, 3, 2, 1, 0)
        for uid in "12"
    ]
    site.host.put("/var/lib/rancher/rke2/agent/logs/kubelet.log", "".join(lines))
    assert site.verdict().status == status


def test_rke2_takes_the_logging_flags_for_itself(platform):
    site = platform("rke2")
    site.pass_flag("log-file-max-size=10")
    assert site.verdict().findings == []


def test_a_kubelet_that_waits_for_the_runtime_of_microk8s_has_that_for_its_cause(platform):
    site = platform("microk8s")
    site.kill_runtime()
    site.kill_kubelet()
    assert site.cause().id == "runtime.not_running"
    assert "snap.microk8s.daemon-containerd" in site.cause().fix.text


def test_a_runtime_that_k0s_is_only_pointed_at_is_started(platform):
    site = platform("k0s")
    site.install(site.site.unit, f"{site.site.command} --cri-socket=remote:unix:///run/containerd/containerd.sock")
    site.install("containerd.service", "/usr/bin/containerd")
    site.stop("containerd.service")
    assert (site.remediate().before.cause, site.fixes) == ("runtime.not_running", [("service", "containerd.service")])

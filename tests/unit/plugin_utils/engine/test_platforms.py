"""Every platform, through every topic: a healthy node, the faults that any can have, and what each owns."""

import json
import os

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host import grpc
from ansible_collections.kubeready.node.plugins.module_utils.node.platforms import PLATFORMS
from ansible_collections.kubeready.node.plugins.module_utils.node.service import ensure_service
from ansible_collections.kubeready.node.plugins.module_utils.node.service_undo import UNDO
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.ownership import AREAS
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.remedies import run_remedy
from ansible_collections.kubeready.node.plugins.plugin_utils.model.fixer import Phase
from ansible_collections.kubeready.node.plugins.plugin_utils.report.proof import proof_of
from support import catalog
from support.platforms import DISTRIBUTIONS, SITES

every_platform = pytest.mark.parametrize("name", SITES)
OPERATORS_OWN = ("kubeadm", "kubespray", "flatcar")


def static_pod(name):
    containers = [{"name": name, "image": name}]
    return json.dumps(
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": containers}}
    )


def test_no_platform_and_no_phase_is_left_out():
    assert (set(SITES), set(AREAS)) == (set(PLATFORMS), set(Phase))


@every_platform
def test_a_healthy_node_is_proved_ready_and_left_untouched(platform, name):
    site = platform(name)
    record, node = site.remediate(), site.node()
    assert [(each.id, each.summary) for each in record.before.findings if each.severity != "info"] == []
    assert (node.kube_platform.name, site.fixes) == (name, [])
    assert {"certs.expired", "apiserver.unreachable", "cni.missing", "storage.low"} <= set(record.before.passed)
    proof = proof_of(node, record.before.findings)
    assert proof["kubelet"] is proof["runtime"] is proof["node_ready"] is True


@every_platform
def test_its_runtime_is_gone(platform, name):
    site = platform(name)
    site.kill_runtime()
    assert site.cause().id == "runtime.not_running"


@pytest.mark.parametrize("name", DISTRIBUTIONS)
@pytest.mark.parametrize(
    ("error", "cause"),
    [(TimeoutError(), "runtime.not_running"), (grpc.CallFailed("any", grpc.UNIMPLEMENTED), "runtime.cri_disabled")],
)
def test_the_runtime_that_a_distribution_brings_hangs_or_serves_no_cri(platform, name, error, cause):
    site = platform(name)
    site.cri_error = error
    assert (site.cause().id, site.cause().fix.remedies) == (cause, ())


def test_a_distribution_has_its_network_where_its_runtime_says(platform):
    site = platform("microk8s")
    site.has_network = False
    site.host.put("/var/snap/microk8s/cni/10-pods.conflist", "{")
    assert "/var/snap/microk8s/cni/10-pods.conflist is invalid" in site.cause().summary


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_a_cni_program_is_missed_only_in_folders_that_the_runtime_names(platform, name):
    site = platform(name)
    os.remove(site.host.path("/opt/cni/bin/calico"))
    assert "lacks a working calico" in site.cause().summary
    site.cni.update(binDir="", binDirs=["/opt/cni/bin/"])
    assert site.cause().id == "cni.missing"
    for told in ({**site.cni, "binDirs": ["/elsewhere"]}, None):
        site.cni = told
        assert site.verdict().status == "ready"


def test_k0s_with_its_own_balancer_is_judged_through_that(platform):
    site = platform("k0s")
    site.join(port=site.servers.closed())
    site.join(path="/run/k0s/nllb/kubeconfig.yaml")
    assert site.verdict().status == "ready"
    site.stop()
    assert site.node().flag("kubeconfig") == site.site.kubeconfig


@every_platform
def test_the_disk_of_its_images_is_full(platform, name):
    site = platform(name)
    site.free[site.site.images] = 0.03
    assert site.cause().id == "storage.low"


@every_platform
def test_its_api_server_is_down(platform, name):
    site = platform(name)
    site.join(port=site.servers.closed())
    assert site.cause().id == "apiserver.unreachable"


@every_platform
def test_its_certificate_has_expired(platform, name):
    site = platform(name)
    site.join(days=(-400, -35))
    cause = site.cause()
    assert cause.id == "certs.expired"
    if name not in OPERATORS_OWN:
        assert (cause.fix.text, cause.fix.remedies) == (PLATFORMS[name].renewal, ())


@every_platform
def test_a_removed_flag_is_dropped_only_where_the_platform_does_not_own_it(platform, name):
    site = platform(name)
    site.pass_flag("network-plugin=cni")
    site.kill_kubelet()
    cause = site.cause()
    assert (cause.id, bool(cause.fix.remedies)) == ("kubelet.flag_removed", name in OPERATORS_OWN)
    if name not in OPERATORS_OWN:
        assert PLATFORMS[name].configured_in in cause.fix.text
        site.remediate()
        assert site.fixes == []


@every_platform
def test_swap_is_judged_by_its_own_default_and_stays_where_the_platform_owns_the_host(platform, name):
    site = platform(name)
    site.swap_on()
    found = [each for each in site.remediate().before.findings if each.id == "swap.active"]
    assert bool(found) == (name not in DISTRIBUTIONS)
    assert site.fixes == ([] if name in (*DISTRIBUTIONS, "openshift", "gke") else [("swap", None)])


@pytest.mark.parametrize("name", ["kubeadm", "k0s", "microk8s", "openshift", "k3s", "rke2"])
def test_a_renamed_host_is_refused_unless_each_start_certifies_it_anew(platform, name):
    site = platform(name)
    site.join(name="old")
    found = {each.id for each in site.verdict().findings}
    assert ("identity.name_mismatch" in found) == (name not in ("k3s", "rke2"))


@pytest.mark.parametrize("name", ["eks", "gke", "flatcar"])
def test_a_unit_that_the_platform_starts_is_not_enabled(platform, name):
    site = platform(name)
    site.stop()
    change = site.host.change(UNDO, check_mode=True)
    ensure_service(change, "kubelet", "started", True, None, 1)
    assert change.result()["changes"] == ["start kubelet.service"]


def test_without_its_starter_a_kubelet_will_not_start_at_boot(platform):
    site = platform("eks")
    site.set("nodeadm-run.service", UnitFileState="disabled")
    assert ("kubelet.not_running", ("next_boot",)) in [(each.id, each.when) for each in site.verdict().findings]


def test_openshift_forwards_by_its_port_and_is_not_made_a_router(platform):
    site = platform("openshift")
    site.host.put("/proc/sys/net/ipv4/conf/ovn-k8s-mp0/forwarding", "0\n")
    record = site.remediate()
    assert (record.before.cause, site.fixes) == ("sysctl.network", [])
    assert "MachineConfig" in site.cause().fix.text


def test_ovn_may_forward_per_interface_on_any_platform(platform):
    site = platform("kubeadm")
    site.host.put("/proc/sys/net/ipv4/ip_forward", "0\n")
    site.host.put("/proc/sys/net/ipv4/conf/ovn-k8s-mp0/forwarding", "1\n")
    assert (site.remediate().before.status, site.fixes) == ("ready", [])


def test_openshift_shows_its_configuration_while_its_kubelet_is_down(platform):
    site = platform("openshift")
    site.configure("maxPods: many\n")
    site.kill_kubelet()
    cause = site.cause()
    assert (cause.id, cause.file) == ("kubelet.config_invalid", "/etc/kubernetes/kubelet.conf")


def test_the_static_pods_of_openshift_are_not_taken_for_kubeadms(platform):
    site = platform("openshift")
    site.configure("staticPodPath: /etc/kubernetes/manifests\n")
    site.host.put("/etc/kubernetes/manifests/kube-apiserver-pod.yaml", static_pod("kube-apiserver"))
    assert (site.node().system["is_control_plane"], site.verdict().status) == (True, "ready")


def test_the_static_pods_of_rke2_are_judged(platform):
    site = platform("rke2")
    site.serve()
    site.configure("staticPodPath: /var/lib/rancher/rke2/agent/pod-manifests\n")
    site.host.put("/var/lib/rancher/rke2/agent/pod-manifests/kube-scheduler.yaml", static_pod("kube-scheduler"))
    assert (site.cause().id, site.cause().subject) == ("control_plane.down", "kube-scheduler")


def test_a_managed_node_without_its_configuration_does_not_pass_for_one_that_awaits_kubeadm(platform):
    site = platform("eks")
    for path in (site.site.config, site.site.kubeconfig, "/var/lib/kubelet/pods/.keep"):
        os.remove(site.host.path(path))
    os.rmdir(site.host.path("/var/lib/kubelet/pods"))
    site.kill_kubelet()
    assert site.cause().id == "kubelet.config_missing"


@pytest.mark.parametrize("module", ["kubelet_config", "containerd_config"])
def test_a_module_that_is_called_by_itself_does_not_edit_either(platform, module):
    site = platform("eks")
    args = {"settings": {"maxPods": 5}} if module == "kubelet_config" else {}
    assert "NodeConfig" in run_remedy(site.session(), catalog.remedy(module, **args))["msg"]
    assert site.fixes == []


def test_multus_is_passed_over_for_the_plugin_behind_it(platform):
    site = platform("kubeadm")
    site.host.put("/etc/cni/net.d/00-multus.conf", '{"name": "multus", "type": "multus-shim"}')
    assert site.node().network_plugin.value == "calico"


@pytest.mark.parametrize(("plugin", "cause"), [("azure-vnet", None), ("bridge", "cni.missing")])
def test_only_azure_vnet_serves_azure_cns_itself(platform, plugin, cause):
    site = platform("aks")
    site.network(plugin, "azure-cns", programs=[plugin])
    assert site.verdict().cause == cause


@pytest.mark.parametrize(
    ("main", "drop_in", "cause"),
    [
        ("", "evictionHard: {memory.available: 1Mi}", "storage.low"),
        ("evictionHard: {memory.available: 1Mi}\n", "mergeDefaultEvictionSettings: true", None),
        ("evictionHard: {memory.available: 1Mi}\nmergeDefaultEvictionSettings: true\n", "maxPods: 9", "storage.low"),
    ],
)
def test_default_thresholds_come_after_the_main_file_and_before_the_drop_ins(platform, main, drop_in, cause):
    site = platform("kubeadm")
    site.configure(main)
    site.pass_flag("config-dir=/conf.d")
    site.host.put("/conf.d/1.conf", f"apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n{drop_in}")
    site.free["/var/lib/kubelet"] = 0.03
    assert site.verdict().cause == cause

"""What Kubespray does with the faults of an audit."""

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import cannot_audit
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.installers.verdict import without_python
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.access import UnfitPython
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import audit_entry
from support.install import faults, fresh_node
from support.nodes import saved_facts

IN_A_GUEST = {"kubelet_protect_kernel_defaults": False}


def with_swap(facts, *sources):
    facts["sections"]["swap"] = saved_facts("swap_on")["sections"]["swap"]
    facts["sections"]["swap"]["sources"] += [{"where": "", "text": "", **source} for source in sources]
    return facts


def test_swap():
    service = {"kind": "unit", "name": "zramswap.service"}
    assert faults(with_swap(fresh_node())) == {("swap.active", "fixes")}
    assert faults(with_swap(fresh_node()), group=None) == {("swap.active", "fails")}
    assert faults(with_swap(fresh_node(), service)) == {("swap.active", "breaks")}
    assert faults(with_swap(fresh_node(container="lxc")), **IN_A_GUEST) == {("swap.active", "fails")}
    assert faults(with_swap(fresh_node(container="lxc")), kubelet_fail_swap_on=False, **IN_A_GUEST) == set()


@pytest.mark.parametrize(("name", "outcome"), [("ip_vs_wlc", "fails"), ("dummy", "fails"), ("nf_conntrack", "breaks")])
def test_a_module_that_the_hypervisor_has_not_loaded(name, outcome):
    facts = fresh_node(container="lxc")
    facts["sections"]["kernel_modules"]["modules"][name]["state"] = "absent"
    assert faults(facts, **IN_A_GUEST) == {("modules.missing", outcome)}
    assert faults(facts, kube_proxy_remove=True, enable_nodelocaldns=False, **IN_A_GUEST) == set()


def test_kubespray_cannot_write_the_hypervisors_settings():
    facts = fresh_node(container="lxc")
    facts["sections"]["inotify"]["limits"]["fs.inotify.max_user_instances"]["value"] = "1024"
    assert faults(facts) == {("sysctl.kernel_defaults", "fails"), ("inotify.limit", "fails")}


@pytest.mark.parametrize(("file", "outcome"), [("10-off.conf", "fixes"), ("hardening.conf", "breaks")])
def test_forwarding_stays_on_unless_a_later_file_turns_it_off(file, outcome):
    facts = fresh_node()
    sysctl = facts["sections"]["network_sysctls"]["net.ipv4.ip_forward"]
    sysctl["value"] = sysctl["at_boot"]["value"] = "0"
    sysctl["at_boot"]["where"] = f"/etc/sysctl.d/{file}:1"
    assert faults(facts) == {("sysctl.network", outcome)}


@pytest.mark.parametrize(("value", "outcome"), [("1", "fixes"), ("2", "breaks")])
def test_a_later_file_counts_only_where_it_is_wrong(value, outcome):
    facts = fresh_node()
    sysctls = facts["sections"]["kernel_sysctls"]
    sysctls["kernel.panic"].update(value="0", at_boot=None)
    sysctls["vm.overcommit_memory"]["at_boot"] = {
        "value": value,
        "where": "/etc/sysctl.d/k8s.conf:1",
        "can_override": True,
    }
    assert faults(facts) == {("sysctl.kernel_defaults", outcome)}


@pytest.mark.parametrize(("link", "outcome"), [({"linked_as": "99-sysctl.conf"}, "fixes"), ({}, "breaks")])
def test_kubespray_edits_the_file_that_tuned_applies_only_through_a_link(link, outcome):
    facts = fresh_node()
    at_boot = {"value": "0", "where": "/etc/sysctl.conf:1", "can_override": False, "applied_by": "TuneD", **link}
    facts["sections"]["network_sysctls"]["net.ipv4.ip_forward"].update(value="0", at_boot=at_boot)
    assert faults(facts) == {("sysctl.network", outcome)}


def test_a_dns_loop_passes_the_install_and_breaks_the_cluster():
    facts = fresh_node()
    facts["sections"]["dns"]["files"]["/etc/resolv.conf"]["nameservers"] = [{"address": "127.0.0.53", "line": 1}]
    assert faults(facts) == {("dns.loop", "breaks")}
    assert faults(facts, upstream_dns_servers=["192.0.2.1"]) == set()


def test_a_dead_kubelet_comes_up_only_if_kubespray_fixes_all_that_holds_it_down():
    for name, outcome in (("swap_on", "fixes"), ("five_faults", "fails")):
        facts = fresh_node()
        facts["sections"].update(saved_facts(name)["sections"])
        assert ("kubelet.not_running", outcome) in faults(facts)


def test_cgroup_v1_with_no_version_known_is_no_pass():
    facts = fresh_node()
    facts["sections"]["cgroups"]["now"].update(mode="v1")
    assert ("cgroup.v1_unsupported", "unknown") in faults(facts)
    assert ("kernel.unsupported", "fails") in faults(facts, kube_version="1.35.0", kubelet_fail_cgroup_v1=False)


@pytest.mark.parametrize(("is_absent", "is_kubespray"), [(True, True), (False, True), (True, False)])
def test_only_a_python_that_is_absent_gets_installed(is_absent, is_kubespray):
    verdict = without_python(cannot_audit(UnfitPython()), Intent(in_kubespray_groups=is_kubespray), is_absent)
    assert (audit_entry(verdict, Node.unseen())["findings"][0].get("installer") == "fixes") == (
        is_absent and is_kubespray
    )


def installed(facts, **settings):
    facts["sections"]["kubelet"] = saved_facts()["sections"]["kubelet"]
    config = facts["sections"]["kubelet"]["config"]
    config["settings"].update(settings)
    config["origins"].update(dict.fromkeys(settings, "kubelet-config.yaml:1"))
    return facts


def test_a_running_kubelet_is_judged_with_the_settings_that_it_is_about_to_get():
    guest = installed(with_swap(fresh_node(container="lxc")), failSwapOn=False)
    assert faults(guest, **IN_A_GUEST) == {("swap.active", "fails")}
    assert faults(guest, kubelet_fail_swap_on=False, **IN_A_GUEST) == set()

    looping = installed(fresh_node())
    looping["sections"]["dns"]["files"]["/etc/resolv.conf"]["nameservers"] = [{"address": "127.0.0.53", "line": 1}]
    looping["sections"]["dns"]["coredns_reads_file"] = True
    assert (faults(looping), faults(looping, upstream_dns_servers=["192.0.2.1"])) == ({("dns.loop", "breaks")}, set())


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, {("kernel.unsupported", "unknown")}),
        ({"kube_version": "1.34.3"}, set()),
        ({"kube_version": "1.34.3", "kubelet_fail_swap_on": False}, {("cgroup.v1_unsupported", "fails")}),
        ({"kube_version": "1.35.0"}, {("cgroup.v1_unsupported", "fails")}),
        (
            {"kube_version": "1.35.0", "kubelet_fail_cgroup_v1": False, "kubeadm_ignore_preflight_errors": ["all"]},
            set(),
        ),
    ],
)
def test_an_upgrade_on_cgroup_v1(variables, expected):
    facts = installed(fresh_node())
    cgroups = facts["sections"]["cgroups"]["now"]
    cgroups.update(mode="v1", controllers=[*cgroups["controllers"], "cpuacct", "devices", "freezer"])
    assert faults(facts, **variables) == expected


def test_an_unprivileged_guest_needs_containerds_setting_in_the_inventory():
    facts, setting = fresh_node(container="lxc", user_namespace=True), {"restrict_oom_score_adj": True}
    assert faults(facts, **IN_A_GUEST) == {("guest.unprivileged", "breaks")}
    assert faults(facts, containerd_extra_runtime_args=setting, **IN_A_GUEST) == set()

"""A saved lab node before its install, with the sections that only `preflight` gathers."""

from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.installers import verdict
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.install import kernel

from support.kernel import node_facts


def fresh_node(**system):
    facts = node_facts("absent", system=system)
    options = [*kernel._ALWAYS, *kernel._FOR_V1, *kernel._FOR_V2]
    facts["sections"].update(
        kubelet_membership=False,
        inventory=None,
        guest=None,
        kernel_settings=None,
        confinement={"apparmor": "", "devices": []},
        conntrack_table={
            "size": 131072,
            "buckets": 32768,
            "is_writable": False,
            "cpus": 2,
            "has_kube_proxy": False,
            "per_core": None,
            "least": None,
        },
        machine={"machine": {"cpus": 2, "os_id": "debian", "absent_programs": [], "occupied": []}, "memory": 2**31},
        kernel_options={"file": "/boot/config", "enabled": options, "has_configs_module": False},
        traffic={"addresses": ["10.0.2.15"], "routes": {"0.0.0.0/0": "eth0"}, "firewalls": [], "proxies": {}},
        control_plane_ports={},
    )
    for module in facts["sections"]["kernel_modules"]["modules"].values():
        module.update(state="loaded", listed_in="/etc/modules:1")
    return facts


def kubespray_node(facts, group="kube_control_plane", sizes=None, name="node-1", **variables):
    intent = Intent(
        in_kubespray_groups=group is not None,
        groups=frozenset([group]),
        variables=variables,
        host_name=name,
        group_sizes=sizes or {"kube_control_plane": 1, "etcd": 1, "k8s_cluster": 3},
    )
    return Node(facts, verdict.towards_install(intent))


def faults(facts, **how):
    """Return the id and the installer's outcome of all that would stop the run, or that the installer clears."""
    found = verdict.judge_install(kubespray_node(facts, **how), []).findings
    return {(each.id, each.installer or each.severity) for each in found if each.severity in ("blocker", "unknown")}


def warnings(facts, **how):
    found = verdict.judge_install(kubespray_node(facts, **how), []).findings
    return {each.id for each in found if each.severity == "warning" and each.installer != "fixes"}

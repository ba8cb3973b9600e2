import base64
import json
import os
import socket
import time

from ansible_collections.kubeready.node.plugins.module_utils.topics.cni.probe import probe_pod_network


def probed(host, plugin):
    host.put("/etc/cni/net.d/10.conflist", json.dumps({"cniVersion": "0.3.1", "name": "pods", "plugins": [plugin]}))
    return probe_pod_network(host, "/etc/cni/net.d", [], None)


def test_flannel_takes_its_range_from_its_agent(host):
    host.put("/run/flannel/subnet.env", "FLANNEL_SUBNET=10.244.3.1/30\n")
    for name in ("10.244.3.2", "10.244.9.2", "lock", "last_reserved_ip.0"):
        host.put(f"/var/lib/cni/networks/pods/{name}", "id\r\neth0")
    network = probed(host, {"type": "flannel", "delegate": {"bridge": "absent0"}})
    assert network["ranges"] == [{"subnet": "10.244.3.1/30", "size": 1, "leased": 1, "leaked": None}]
    assert (network["bridge"]["wanted"], network["needs_pod_range"]) == ("10.244.3.1/30", False)


def test_of_calicos_token_only_its_end_leaves_the_node(host):
    claims = base64.urlsafe_b64encode(json.dumps({"exp": time.time() - 3600}).encode()).decode().rstrip("=")
    host.put("/etc/cni/net.d/calico-kubeconfig", f"users:\n- user:\n    token: eyJhead.{claims}.planted\n")
    host.put("/var/lib/calico/nodename", "node")
    network = probed(host, {"type": "calico", "kubernetes": {"kubeconfig": "/etc/cni/net.d/calico-kubeconfig"}})
    assert -3700 < network["token_ends"]["/etc/cni/net.d/calico-kubeconfig"] <= -3600
    assert (network["absent_agent"], "planted" in str(network)) == (None, False)


def test_cilium_with_no_agent(host):
    assert "cilium.sock" in probed(host, {"type": "cilium-cni"})["absent_agent"]


def test_cilium_looks_for_its_agent_where_the_runtimes_environment_says(host):
    probed(host, {"type": "cilium-cni"})
    host.put(f"/proc/{os.getpid()}/environ", "CILIUM_SOCK=/agent\0")
    with socket.socket(socket.AF_UNIX) as runtime, socket.socket(socket.AF_UNIX) as agent:
        runtime.bind(host.path("/s"))
        runtime.listen()
        assert probe_pod_network(host, "/etc/cni/net.d", [], "/s")["absent_agent"].endswith("listens on /agent")
        agent.bind(host.path("/agent"))
        agent.listen()
        assert probe_pod_network(host, "/etc/cni/net.d", [], "/s")["absent_agent"] is None


def test_a_plugin_inherits_the_runtimes_proxy(host):
    host.put("/etc/cni/net.d/calico-kubeconfig", "clusters:\n- cluster:\n    server: https://[10.96.0.1]:443\n")
    plugin = {"type": "calico", "kubernetes": {"kubeconfig": "/etc/cni/net.d/calico-kubeconfig"}}
    probed(host, plugin)
    with socket.socket(socket.AF_UNIX) as runtime:
        runtime.bind(host.path("/s"))
        runtime.listen()
        for no_proxy, caught in (("", ["[10.96.0.1]:443"]), ("10.96.0.0/12", [])):
            host.put(f"/proc/{os.getpid()}/environ", f"HTTPS_PROXY=http://proxy:3128\0NO_PROXY={no_proxy}")
            assert probe_pod_network(host, "/etc/cni/net.d", [], "/s")["proxied"] == caught

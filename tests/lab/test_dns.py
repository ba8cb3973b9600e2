"""The resolv.conf that pods get, judged by the real CoreDNS."""

import json

import pytest
from harness import Fault, Node

COREFILE = ".:53 {\n    errors\n    loop\n    forward . /etc/resolv.conf\n}\n"
STUB = "ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf"


def start_coredns(node: Node, name: str) -> str:
    """Run CoreDNS as a cluster does: in a pod with a network of its own, on the file that the kubelet hands it."""
    folders = {"usr": "/usr", "lib": "/usr/lib", "lib64": "/usr/lib64", "lab": "/etc/coredns"}
    container = {
        "name": "coredns",
        "image": "localhost/busybox:lab",
        "command": ["/usr/bin/coredns", "-conf", "/lab/Corefile"],
        "volumeMounts": [{"name": volume, "mountPath": f"/{volume}", "readOnly": True} for volume in folders],
    }
    volumes = [{"name": volume, "hostPath": {"path": path}} for volume, path in folders.items()]
    spec = {"dnsPolicy": "Default", "restartPolicy": "Never", "containers": [container], "volumes": volumes}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}
    node.put(f"/etc/kubernetes/manifests/{name}.json", json.dumps(pod))
    log = f"/var/log/pods/default_{name}-*/coredns/0.log"
    node.wait_until(f"grep -qs CoreDNS- {log}")
    return log


def test_coredns_exits_before_the_fix_and_stays_up_after(node: Node) -> None:
    node.install("coredns")
    node.put("/etc/coredns/Corefile", COREFILE)
    node.put("/etc/systemd/resolved.conf.d/lab.conf", "[Resolve]\nDNS=10.0.2.3\n")
    node.install_package("systemd-resolved")
    node.sh(f"systemctl enable --now systemd-resolved; {STUB}")

    log = start_coredns(node, "before")
    node.wait_until(f"grep -q 'Loop .* detected' {log} && ! pidof coredns")
    unconsented = node.remediate()
    assert (unconsented.cause, unconsented.changed) == ("dns.loop", 0)
    assert unconsented.finding("dns.loop")["fix"]["needs"] == ["restart"]

    fixed = node.remediate(["restart"])
    assert (fixed.exit_code, fixed.status) == (0, "ready")
    log = start_coredns(node, "after")
    # Its probe for a loop has gone out, to the real server, and has ended.
    node.wait_until(f"grep -q '10.0.2.3:53' {log}")
    assert node.succeeds(f"pidof coredns && ! grep Loop {log}")


@pytest.mark.parametrize(
    ("fault", "is_manual"),
    [
        ("echo resolvConf: /run/gone >> /var/lib/kubelet/config.yaml", False),
        ("echo nameserver >> /etc/resolv.conf", True),
    ],
    ids=["missing", "no-address"],
)
def test_a_file_that_the_kubelet_cannot_use_stops_every_new_pod(node: Node, fault, is_manual) -> None:
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "waiting"}}
    pod["spec"] = {"containers": [{"name": "main", "image": "localhost/busybox:lab"}]}

    def inject(node: Node) -> None:
        node.sh(f"systemctl stop kubelet; {fault}")
        node.put("/etc/kubernetes/manifests/waiting.json", json.dumps(pod))

    says = "Failed to generate sandbox config for pod"
    Fault("resolv-conf", inject, says, "dns.loop", kubelet="up", allow=["restart"], manual=is_manual).prove(node)

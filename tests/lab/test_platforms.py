"""Each platform's units and files, laid out around the real kubelet and containerd.

A script stands in for a distribution's own program, and its runtime's socket is a link to the system's containerd.
"""

import pytest
from harness import Node

SOCKET, CONFIG = "/run/containerd/containerd.sock", "/var/lib/kubelet/config.yaml"
IS_UP = "grep -q device-plugins/kubelet.sock /proc/net/unix"
# The lab's kubelet stands alone, so each is told to use no kubeconfig.
RANCHER = f"kubelet-arg:\n- kubeconfig=\n- config={CONFIG}\n"
SUPERVISOR = """#!/bin/bash
[[ $1 == *version ]] && exec echo "{name} version v1.34.3+lab"
mkdir -p $(dirname {socket}) /var/lib/rancher/{name}/agent/logs
ln -sf {real} {socket}
while :; do
    kubelet --fail-swap-on=false --container-runtime-endpoint=unix://{socket} $({flags}) {log}
    {afterwards}
done
"""


def install_unit(node: Node, name: str, command: str, further: str = "") -> None:
    service = f"ExecStart={command}\nRestart=always\nRestartSec=3\nKillMode=mixed\n{further}"
    unit = f"[Unit]\nAfter=containerd.service\n[Service]\n{service}\n[Install]\nWantedBy=multi-user.target\n"
    node.put(f"/etc/systemd/system/{name}.service", unit)


def switch_to(node: Node, unit: str) -> None:
    node.sh(f"systemctl disable --now kubelet; systemctl daemon-reload; systemctl enable --now {unit}")
    node.wait_until(IS_UP)


def rancher(node: Node, name: str, unit: str, role: str) -> None:
    """k3s exits with its kubelet. RKE2 starts it again, and keeps its words out of the journal."""
    is_rke2 = name == "rke2"
    script = SUPERVISOR.format(
        name=name,
        socket="/run/k3s/containerd/containerd.sock",
        real=SOCKET,
        flags=f"sed -n 's/^- /--/p' /etc/rancher/{name}/config.yaml",
        log="&>> /var/lib/rancher/rke2/agent/logs/kubelet.log" * is_rke2,
        afterwards="echo Kubelet exited; sleep 5" if is_rke2 else "exit 1",
    )
    node.put(f"/usr/local/bin/{name}", script, 0o755)
    node.put(f"/etc/rancher/{name}/config.yaml", RANCHER)
    install_unit(node, unit, f"/usr/local/bin/{name} {role}")
    switch_to(node, unit)


def assert_ready_and_untouched(node: Node) -> None:
    node.start_pod()
    run = node.remediate(["restart", "kubelet_state", "certs"])
    assert (run.status, run.ids("warning"), run.changed) == ("ready", set(), 0)


def test_rke2_agent(node: Node) -> None:
    install_unit(node, "rke2-server", "/usr/local/bin/rke2 server")
    rancher(node, "rke2", "rke2-agent", "agent")
    assert_ready_and_untouched(node)

    node.put("/etc/rancher/rke2/config.yaml", f"{RANCHER}- max-pod=5\n")
    node.sh("systemctl restart rke2-agent")
    node.wait_until("grep -q 'unknown flag' /var/lib/rancher/rke2/agent/logs/kubelet.log")
    audit = node.audit()
    assert audit.cause == "kubelet.flag_removed"
    assert "/etc/rancher/rke2/config.yaml" in audit.finding("kubelet.flag_removed")["fix"]["text"]

    node.put("/etc/rancher/rke2/config.yaml", RANCHER)
    node.sh("systemctl disable --now rke2-agent")
    assert node.remediate(["restart"]).status == "ready"
    assert node.succeeds("systemctl is-active rke2-agent && ! systemctl is-enabled rke2-server")


def test_k3s_server(node: Node) -> None:
    rancher(node, "k3s", "k3s", "server")
    assert_ready_and_untouched(node)

    node.sh("rm /run/k3s/containerd/containerd.sock")
    assert node.audit().cause == "runtime.not_running"

    node.sh("systemctl kill --signal=KILL k3s; systemctl stop k3s; systemctl reset-failed")
    node.empty_journal()
    run = node.remediate()
    assert (run.changed, run.finding("kubelet.not_running")["fix"]["needs"]) == (0, ["restart"])
    assert node.remediate(["restart"]).status == "ready"


def test_k0s_controller_without_a_worker(node: Node) -> None:
    node.put("/usr/local/bin/k0s", '#!/bin/sh\n[ "$1" = version ] && exec echo v1.34.3+k0s.0\nexec sleep inf\n', 0o755)
    install_unit(node, "k0scontroller", "/usr/local/bin/k0s controller")
    node.sh("systemctl disable --now kubelet; systemctl daemon-reload; systemctl enable k0scontroller")
    node.sh("fallocate -l 32M /swap; chmod 600 /swap; mkswap /swap; swapon /swap; sysctl -w net.ipv4.ip_forward=0")
    run = node.remediate(["restart"], kubeready_hosts=node.name)
    assert (run.cause, run.ids(), run.changed) == ("control_plane.down", {"control_plane.down"}, 0)
    assert node.succeeds("grep -q /swap /proc/swaps")


def test_openshift(node: Node) -> None:
    node.put("/usr/local/bin/kubenswrapper", '#!/bin/sh\nexec "$@"\n', 0o755)
    start = f"ExecStart=\nExecStart=/usr/local/bin/kubenswrapper /usr/bin/kubelet --config={CONFIG}"
    node.put("/etc/systemd/system/kubelet.service.d/20-openshift.conf", f"[Service]\n{start}\n")
    node.sh("sysctl -w net.ipv4.ip_forward=0; ip link add ovn-k8s-mp0 type bridge")
    node.sh("sysctl -w net.ipv4.conf.ovn-k8s-mp0.forwarding=1")
    assert node.restart_kubelet().up
    run = node.remediate(["restart"])
    assert (run.status, run.changed, node.sh("sysctl -n net.ipv4.ip_forward").strip()) == ("ready", 0, "0")

    node.sh(f"echo 'maxPods: many' >> {CONFIG}")
    assert node.restart_kubelet().state == "exited"
    run = node.remediate(["restart"])
    assert (run.cause, run.changed) == ("kubelet.config_invalid", 0)
    assert "MachineConfig" in run.finding("kubelet.config_invalid")["fix"]["text"]


@pytest.mark.parametrize("platform", ["eks", "flatcar"])
def test_a_kubelet_that_is_not_enabled_and_starts_all_the_same(node: Node, platform: str) -> None:
    node.sh("systemctl disable kubelet containerd")
    if platform == "eks":
        install_unit(node, "nodeadm-run", "/bin/systemctl start containerd kubelet", "Type=oneshot\nRestart=no")
        node.sh("systemctl enable nodeadm-run")
    else:
        upholds = "[Unit]\nUpholds=containerd.service kubelet.service\n"
        node.put("/etc/systemd/system/multi-user.target.d/10-sysext.conf", upholds)
    node.reboot()
    node.wait_until(IS_UP)
    assert_ready_and_untouched(node)
    assert not node.succeeds("systemctl is-enabled kubelet")

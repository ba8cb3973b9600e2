"""The container runtime and the cgroup driver, against the real containerd, Docker and kubelet."""

import json

import pytest
from harness import Case, Fault, LookAlike, Node
from harness.faults import CONTAINERD_CONFIG as CONFIG
from harness.faults import DISABLE_CRI, RESTART_CONTAINERD

KUBELET_CONFIG = "/var/lib/kubelet/config.yaml"
PASSWORD = "hunter2-registry"
CUT_SHORT = f"""echo '[plugins."io.containerd.gr' >> {CONFIG}\n"""
ADD_PASSWORD = f"""cat >> {CONFIG} <<'END'
[plugins."io.containerd.grpc.v1.cri".registry]
  config_path = "/etc/containerd/certs.d"
[plugins."io.containerd.grpc.v1.cri".registry.configs."registry.example.test".auth]
  username = "puller"
  password = "{PASSWORD}"
END
mkdir /etc/containerd/certs.d
"""
ADD_POD = """cat > /etc/kubernetes/manifests/resident.yaml <<'END'
---
{apiVersion: v1, kind: Pod, metadata: {name: resident}, spec: {terminationGracePeriodSeconds: 0,
 containers: [{name: main, image: "localhost/busybox:lab", imagePullPolicy: Never}]}}
END
"""
NO_SOCKET = "Error while dialing"


def disable_cri_under_1_24(node: Node) -> None:
    node.use_kubelet("1.24")
    node.sh(DISABLE_CRI + RESTART_CONTAINERD)


def lose_a_file_that_was_kept(node: Node) -> None:
    node.sh(ADD_PASSWORD + f"cp {CONFIG} /root/good.toml; sleep 1\n" + RESTART_CONTAINERD)
    assert node.role("containerd").changed == 0
    node.sh(CUT_SHORT + RESTART_CONTAINERD)


CASES = [
    Fault(
        "cri-disabled-under-1.24",
        disable_cri_under_1_24,
        "unknown service runtime.v1alpha2.RuntimeService",
        "runtime.cri_disabled",
    ),
    Fault(
        "last-good",
        lose_a_file_that_was_kept,
        NO_SOCKET,
        "runtime.config_invalid",
        afterwards=f"cmp {CONFIG} /root/good.toml; ! journalctl | grep {PASSWORD}",
    ),
    Fault(
        "wrong-socket",
        "sed -i 's|containerd/containerd.sock|crio/crio.sock|' /var/lib/kubelet/kubeadm-flags.env",
        NO_SOCKET,
        "runtime.not_running",
        manual=True,
    ),
    Fault(
        "kubelet-cgroupfs",
        f"systemctl stop kubelet; sed -i 's/cgroupDriver: systemd/cgroupDriver: cgroupfs/' {KUBELET_CONFIG}\n"
        + ADD_POD,
        "expected cgroupsPath to be of format",
        "cgroup.driver_mismatch",
        kubelet="up",
        allow=["restart"],
    ),
    Fault(
        "containerd-cgroupfs",
        f"sed -i 's/SystemdCgroup = true/SystemdCgroup = false/' {CONFIG}\n" + RESTART_CONTAINERD + ADD_POD,
        "",
        "cgroup.driver_mismatch",
        kubelet="up",
        # The kubelet finds the pod's own cgroup gone, and kills the pod.
        symptom="journalctl -u containerd | grep -q 'StopPodSandbox for'",
        allow=["restart"],
    ),
    LookAlike(
        "decoys-and-a-runtime-that-the-kubelet-pulls-in",
        f"""
        sed -i -e '1i # disabled_plugins = ["cri"]' -e '/sandbox_image/a systemd_cgroup = false' {CONFIG}
        sed -i '1i disabled_plugins = ["io.containerd.snapshotter.v1.zfs"]' {CONFIG}
        sed -i 's|///run/|///var/run/|' /var/lib/kubelet/kubeadm-flags.env
        mkdir -p /etc/systemd/system/kubelet.service.d
        printf '[Unit]\\nWants=containerd.service\\n' > /etc/systemd/system/kubelet.service.d/wants.conf
        systemctl disable containerd; systemctl restart containerd
        """,
    ),
    LookAlike(
        "driver-in-an-import",
        f"""
        cp {CONFIG} /etc/containerd/cri.toml
        sed -i -e 's/SystemdCgroup = true/SystemdCgroup = false/' -e '1i imports = ["cri.toml"]' {CONFIG}
        systemctl restart containerd
        """,
    ),
]


@pytest.mark.parametrize("case", CASES)
def test_runtime(node: Node, case: Case) -> None:
    case.prove(node)


def test_two_faults_wait_for_the_next_boot(node: Node) -> None:
    node.sh("systemctl disable containerd\n" + DISABLE_CRI)
    before = node.audit()
    assert before.status == "ready"
    for finding_id in ("runtime.not_running", "runtime.cri_disabled"):
        assert (before.finding(finding_id)["severity"], before.finding(finding_id)["when"]) == (
            "warning",
            ["next_boot"],
        )

    node.reboot()
    assert node.kubelet_outcome().says(NO_SOCKET)
    node.sh("systemctl start containerd")
    assert node.restart_kubelet().says("unknown service runtime.v1.RuntimeService")
    node.sh("systemctl stop containerd")
    run = node.remediate()
    assert (run.exit_code, run.ids() & {"runtime.not_running", "runtime.cri_disabled"}) == (0, set())
    node.sh("systemctl is-enabled containerd")
    node.start_pod()


def test_hung_runtime_is_restarted_and_its_containers_live_on(node: Node) -> None:
    node.start_pod()
    tasks = node.sh("ctr -n k8s.io tasks list | sort")
    node.sh("systemctl kill --kill-whom=main --signal=STOP containerd")
    run = node.remediate()
    assert (run.exit_code, run.status) == (0, "ready")
    assert "restart containerd.service" in run.output
    assert node.sh("ctr -n k8s.io tasks list | sort") == tasks


def test_old_file_goes_back_if_cri_stays_dead(node: Node) -> None:
    node.sh(
        "mv /etc/cni/net.d /root; touch /etc/cni/net.d\n"
        + DISABLE_CRI
        + RESTART_CONTAINERD
        + f"cp {CONFIG} /root/before"
    )
    result = node.module("containerd_config")
    assert result["failed"]
    assert "serves no CRI" in result["msg"]
    assert "/etc/cni/net.d" in result["msg"]
    node.sh(f"cmp {CONFIG} /root/before; systemctl is-active containerd")


def test_donor_is_refused_until_it_fits(node: Node) -> None:
    """The donor is this node, read before it breaks."""
    node.sh(ADD_PASSWORD + f"cp {CONFIG} /root/good.toml; sleep 1\n" + RESTART_CONTAINERD)
    repair = {"kubeready.node.containerd_config": {"donor": "{{ donor }}"}}
    refusal = "'needs /etc/containerd/certs.d, which this node lacks' not in refused.msg | default('')"
    tasks = [
        {"kubeready.node.containerd_donor": {}, "register": "donor", "no_log": True},
        {"ansible.builtin.raw": f"rmdir /etc/containerd/certs.d; echo '[cut' > {CONFIG}; {RESTART_CONTAINERD}"},
        {**repair, "register": "refused", "failed_when": refusal},
        {"ansible.builtin.raw": f"grep -q cut {CONFIG} && mkdir /etc/containerd/certs.d"},
        repair,
    ]
    playbook = node.scratch / "donor.yml"
    playbook.write_text(json.dumps([{"hosts": node.name, "gather_facts": False, "tasks": tasks}]))
    run = node.playbook(playbook, "--diff", "-vvvv")
    assert run.exit_code == 0
    assert PASSWORD not in run.output
    assert node.sh("base64 -w0 /root/good.toml")[-60:] not in run.output
    node.sh(f"cmp {CONFIG} /root/good.toml; [[ $(stat -c %a {CONFIG}) = 600 ]]; ! journalctl | grep {PASSWORD}")
    node.start_pod()


def test_dockershim_takes_dockers_driver(node: Node) -> None:
    node.put("/etc/docker/daemon.json", '{"exec-opts": ["native.cgroupdriver=cgroupfs"]}')
    node.sh("systemctl stop kubelet; systemctl start docker.socket")
    node.install("kubelet-1.23")
    node.sh("rm -f /var/lib/kubelet/*_state; : > /var/lib/kubelet/kubeadm-flags.env")
    asleep = node.audit()
    assert not node.succeeds("systemctl is-active docker")
    assert asleep.cause == "cgroup.driver_mismatch"
    assert asleep.finding("runtime.not_running")["when"] == ["next_boot"]

    assert node.restart_kubelet().says("is different from docker cgroup driver")
    run = node.remediate()
    assert run.ids() & {"cgroup.driver_mismatch", "runtime.not_running", "kubelet.not_running"} == set()
    node.sh("systemctl is-enabled docker")
    assert node.kubelet_outcome().up

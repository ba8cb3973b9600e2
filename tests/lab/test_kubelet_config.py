"""The kubelet's configuration, flags and checkpoints, now, at the next boot and after an upgrade."""

import json

import pytest
from harness import Case, Fault, LookAlike, NextBoot, Node

CONFIG = "/var/lib/kubelet/config.yaml"
EXTRA_ARGS = "/etc/default/kubelet"
DROP_INS = "/etc/systemd/system/kubelet.service.d"
CPU_STATE, MEMORY_STATE = "/var/lib/kubelet/cpu_manager_state", "/var/lib/kubelet/memory_manager_state"
STATIC_POLICIES = f"""
systemctl stop kubelet; rm {CPU_STATE} {MEMORY_STATE}
cat >> {CONFIG} << END
cpuManagerPolicy: static
reservedSystemCPUs: "0"
memoryManagerPolicy: Static
evictionHard: {{memory.available: 100Mi}}
reservedMemory: [{{numaNode: 0, limits: {{memory: 100Mi}}}}]
END
"""
PINNED_POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "pinned"},
    "spec": {
        "hostNetwork": True,
        "containers": [
            {
                "name": "main",
                "image": "localhost/busybox:lab",
                "resources": {"limits": {"cpu": "1", "memory": "64Mi"}},
            }
        ],
    },
}


def add(line: str) -> str:
    return f"echo '{line}' >> {CONFIG}; "


def flags(words: str) -> str:
    return f"echo 'KUBELET_EXTRA_ARGS={words}' > {EXTRA_ARGS}; "


def pin_a_pod(node: Node) -> None:
    node.sh(STATIC_POLICIES + "systemctl start kubelet")
    node.put("/etc/kubernetes/manifests/pinned.json", json.dumps(PINNED_POD))
    node.wait_until(f"grep -q entries {CPU_STATE} && grep -q entries {MEMORY_STATE}")
    print(node.sh(f"cat {CPU_STATE} {MEMORY_STATE}"))
    assert "kubelet.checkpoint_invalid" in node.audit().report["passed"]


def lose_a_cpu(node: Node) -> None:
    node.sh(STATIC_POLICIES)
    assert node.restart_kubelet().up
    node.sh("echo 0 > /sys/devices/system/cpu/cpu1/online")


def kubespray_layout(node: Node) -> None:
    node.put("/etc/kubernetes/kubelet.env", 'KUBELET_ARGS="--config=/etc/kubernetes/kubelet-config.yaml \\\n--v=1"\n')
    unit = "[Service]\nEnvironmentFile=-/etc/kubernetes/kubelet.env\n"
    unit += "ExecStart=\nExecStart=/usr/bin/kubelet \\\n\t$KUBELET_ARGS\n"
    node.put(f"{DROP_INS}/20-kubespray.conf", unit)
    node.sh(f"cp {CONFIG} /etc/kubernetes/kubelet-config.yaml; echo 'not: [read' > {CONFIG}")
    node.sh("printf 'failSwapon: false\\nfeatureGates: {NodeSwap: true}\\n' >> /etc/kubernetes/kubelet-config.yaml")


MISSING, INVALID = "kubelet.config_missing", "kubelet.config_invalid"
FLAG, CHECKPOINT = "kubelet.flag_removed", "kubelet.checkpoint_invalid"
STATE = ["kubelet_state"]
CASES = [
    Fault("config-gone", f"rm {CONFIG}", "no such file", MISSING, manual=True),
    Fault("config-broken", add("  maxPods: 50"), "mapping values are not allowed", INVALID, manual=True),
    Fault("gate-locked", add("featureGates: {NodeSwap: false}"), "feature is locked", INVALID, manual=True),
    Fault("flag-without-equals", flags("--fail-swap-on false"), "unknown command", INVALID, manual=True),
    Fault(
        "flags-removed",
        flags("--container-runtime remote --v=1")
        + "sed -i 's/ARGS=\"/&--network-plugin=cni /' /var/lib/kubelet/kubeadm-flags.env",
        "unknown flag: --network-plugin",
        FLAG,
        afterwards=f"grep -qx KUBELET_EXTRA_ARGS=--v=1 {EXTRA_ARGS}",
    ),
    Fault(
        "policy-changed-and-checksum-wrong",
        add("cpuManagerPolicy: static") + flags("--reserved-cpus=0") + f"sed -i 's/sum\":./sum\":/' {MEMORY_STATE}",
        "differs from state checkpoint policy",
        CHECKPOINT,
        allow=STATE,
    ),
    Fault("cpu-gone", lose_a_cpu, "doesn't match with CPUs in state", CHECKPOINT, allow=STATE),
    LookAlike("kubespray-layout", kubespray_layout),
    LookAlike("pinned-pod", pin_a_pod),
    NextBoot(
        "drop-in-without-reload",
        f"mkdir -p {DROP_INS}; printf '[Service]\\nEnvironment=KUBELET_KUBECONFIG_ARGS=--logtostderr\\n'"
        f" > {DROP_INS}/20-log.conf",
        FLAG,
        kubelet_says="unknown flag: --logtostderr",
    ),
]


@pytest.mark.parametrize("case", CASES)
def test_kubelet_config(node: Node, case: Case) -> None:
    case.prove(node)


def test_each_damaged_checkpoint_ends_the_kubelet(node: Node) -> None:
    """A power cut leaves empty files. The kubelet meets them one by one; one audit names them all."""
    names = ["dra_manager_state", "allocated_pods_state", "cpu_manager_state", "memory_manager_state"]
    for name in names:
        node.sh(f"systemctl stop kubelet; cd /var/lib/kubelet; rm -f *_state; : > {name}")
        outcome = node.restart_kubelet()
        assert (outcome.state, outcome.says("checkpoint")) == ("exited", True), outcome
    node.sh(f"systemctl stop kubelet; cd /var/lib/kubelet; truncate -s 0 {' '.join(names)}")
    finding = node.audit().finding(CHECKPOINT)
    assert [name for name in names if f"{name} is empty" not in json.dumps(finding)] == []


def test_a_changed_memory_reservation_is_predicted_and_fixed_on_a_running_kubelet(node: Node) -> None:
    node.sh(STATIC_POLICIES)
    assert node.restart_kubelet().up
    node.sh(f"cp {MEMORY_STATE} /tmp/state; sed -i s/100Mi/200Mi/ {CONFIG}")
    assert node.module("kubelet_checkpoints", restart=True)["changes"][0] == f"{MEMORY_STATE}: set aside"
    node.start_pod()
    node.sh(f"systemctl stop kubelet; cp /tmp/state {MEMORY_STATE}")
    assert node.restart_kubelet().says("the expected machine state is different")


def test_a_working_kubelet_with_a_dormant_fault_is_not_restarted(node: Node) -> None:
    # The first flag can be dropped. The binary never gets to name the second, which the table does not know.
    node.sh(flags("--logtostderr=true --max-pod=50"))
    process = node.sh("systemctl show kubelet -p MainPID")
    run = node.remediate(["restart"])
    assert "unknown flag: --max-pod" in run.output
    node.sh(flags("") + add("healthzPort: 70000"))
    result = node.module("kubelet_config", settings={"maxPods": 50}, restart=True)
    assert result["failed"]
    assert "healthzPort" in result["msg"]
    assert not node.succeeds(f"grep maxPods {CONFIG}")
    assert node.sh("systemctl show kubelet -p MainPID") == process


def test_a_kubelet_that_does_not_come_back_gets_its_old_file(node: Node) -> None:
    before = node.sh(f"cat {CONFIG}")
    result = node.module("kubelet_config", settings={"cgroupRoot": "/absent"}, restart=True)
    assert result["failed"]
    assert "The files are as they were" in result["msg"]
    assert node.sh(f"cat {CONFIG}") == before
    assert node.kubelet_outcome().up


# Kubelet 1.29 takes all of these. Each has its name in our report, and the first release that rejects it.
UPGRADE_FLAGS = {
    "--keep-terminated-pod-volumes=false": ("keep-terminated-pod-volumes", 31),
    "--iptables-drop-bit=15": ("iptables-drop-bit", 31),
    "--register-schedulable=true": ("register-schedulable", 34),
    "--pod-infra-container-image=localhost/busybox:lab": ("pod-infra-container-image", 35),
    "--feature-gates=KubeletPodResources=true": ("KubeletPodResources", 30),
    "--feature-gates=CPUManager=true": ("CPUManager", 33),
    "--feature-gates=AppArmor=false": ("AppArmor", 31),
    "--feature-gates=KubeletTracing=false": ("KubeletTracing", 34),
    "--feature-gates=NodeSwap=true": ("NodeSwap", 99),
    "--feature-gates=MemoryQoS=false": ("MemoryQoS", 99),
    "--config-dir=/etc/kubernetes/unlimited.d": ("UnlimitedSwap", 30),
    "--enforce-node-allocatable=pods,pods": ("pods twice", 31),
}


def test_predictions_from_1_29_agree_with_later_binaries(node: Node) -> None:
    header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
    node.put("/etc/kubernetes/unlimited.d/10.conf", header + "memorySwap: {swapBehavior: UnlimitedSwap}\n")
    opt_in = f"echo KUBELET_CONFIG_DROPIN_DIR_ALPHA=1 >> {EXTRA_ARGS}"
    node.sh(flags(" ".join(UPGRADE_FLAGS)) + opt_in)
    node.use_kubelet("1.29")
    assert node.kubelet_outcome().up
    reports = {minor: node.audit(kubeready_target_version=f"1.{minor}") for minor in (31, 34)}

    for minor, run in reports.items():
        assert run.cause is None
        said = [line for found in run.report["findings"] for line in (found["summary"], *found["evidence"])]
        doomed = {flag: first for flag, (_, first) in UPGRADE_FLAGS.items() if first <= minor}
        for flag, (name, _) in UPGRADE_FLAGS.items():
            prefixes = [line.partition(" will not start")[0] for line in said if "will not" in line and name in line]
            assert prefixes == ([f"kubelet 1.{doomed[flag]}"] if flag in doomed else []), (flag, said)

        node.sh(flags(" ".join(flag for flag in UPGRADE_FLAGS if flag not in doomed)))
        node.use_kubelet(f"1.{minor}")
        assert node.kubelet_outcome().up
        node.sh("systemctl stop kubelet")
        for flag in doomed:
            done = node.run(f"timeout 60 kubelet --config={CONFIG} {flag}")
            assert done.returncode == 1, flag
            assert UPGRADE_FLAGS[flag][0].split()[0] in done.stderr.decode().split("command failed")[-1], flag

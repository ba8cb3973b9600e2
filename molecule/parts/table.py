"""Which test belongs to which part. A part should take ten minutes or less on two cores with no KVM."""

SCENARIOS = ("vm", "lxc", "docker", "cluster", "cluster-roll", "cluster-rollback")
# These pass or fail as a whole. The values are arguments of make.
TARGETS = {
    "browser": ("browser",),
    "monitoring": ("monitoring",),
    **{name: ("scenarios", f"SCENARIOS={name}") for name in SCENARIOS},
}

_KERNEL_CASE = "test_kernel.py::test_verdict_agrees_with_the_node["
_CONFIG_CASE = "test_kubelet_config.py::test_kubelet_config["
_COMMANDS_ROW = "test_commands.py::test_the_printed_commands_cure["
_WORKER_ROW = "test_incidents.py::test_worker["
_CONTROL_PLANE_ROW = "test_incidents.py::test_control_plane["
_DEFAULT_GUEST = "test_container_host.py::test_a_default_guest_comes_to_run_pods"
# How the ids of tests/lab begin. The longest match decides.
TESTS = {
    "swap": (f"{_KERNEL_CASE}swap-", "test_kernel.py::test_swap_", "test_kernel.py::test_next_boot_"),
    "kernel": ("test_kernel.py",),
    "network": (
        *(f"{_KERNEL_CASE}{case}" for case in ("forwarding-", "bridge-", "ipvs-", "calico-")),
        "test_kernel.py::test_conntrack_",
        "test_dns.py",
    ),
    "cgroups": ("test_cgroups.py",),
    "runtime": ("test_runtime.py::test_runtime[",),
    "runtime-recovery": ("test_runtime.py",),
    "kubelet-config": ("test_kubelet_config.py",),
    "checkpoints": (
        *(f"{_CONFIG_CASE}{case}" for case in ("policy-", "cpu-", "pinned-")),
        "test_kubelet_config.py::test_each_damaged_checkpoint_",
        "test_kubelet_config.py::test_a_changed_memory_",
    ),
    "credentials": ("test_cluster_access.py",),
    "api-server": ("test_cluster_access.py::test_the_step_", "test_cluster_access.py::test_with_a_real_api_"),
    "storage": ("test_storage.py",),
    "volumes": ("test_volumes.py",),
    "remediate": ("test_remediate.py", "test_roles.py"),
    "rollback": ("test_rollback.py",),
    "preflight": ("test_preflight.py", "test_container_host.py::test_two_fresh_guests_"),
    "guests": (_DEFAULT_GUEST,),
    "lxd-guests": (f"{_DEFAULT_GUEST}[lxd",),
    "odd-guests": ("test_container_host.py",),
    "accidents": ("test_accidents.py",),
    "obstacles": tuple(f"test_accidents.py::test_{name}" for name in ("a_full_disk_", "a_file_that_", "of_two_runs_")),
    "safety": ("test_hangs.py", "test_secrets.py", "test_examples.py"),
    "parsers": ("test_parsers.py", "test_kubelet_verdicts.py", "test_containerd_files.py"),
    "releases": ("test_releases.py::test_five_faults_",),
    "debian-13": ("test_releases.py",),
    "look-alikes": ("test_incidents.py::test_harmless",),
    "worker": (_WORKER_ROW,),
    "worker-runtime": tuple(f"{_WORKER_ROW}{row}" for row in ("runc-", "sandboxes-", "shim-", "containerd-")),
    "worker-addresses": tuple(f"{_WORKER_ROW}{row}" for row in ("addresses-", "bridge-")),
    "worker-identity": ("test_incidents.py::test_membership",),
    "worker-state": ("test_incidents.py::test_lasting",),
    "control-plane": (_CONTROL_PLANE_ROW,),
    "static-pods": tuple(f"{_CONTROL_PLANE_ROW}{row}" for row in ("api-server-", "scheduler-", "manifest-", "etcd-")),
    "pod-repairs": ("test_repairs.py",),
    "kubelet-repairs": ("test_repairs.py::test_a_lost_configuration_",),
    "worker-certificate": ("test_repairs.py::test_a_workers_certificate",),
    "control-plane-certificates": ("test_repairs.py::test_a_control_planes_",),
    "limits": ("test_repairs.py::test_a_full_disk_",),
    "commands": ("test_commands.py",),
    "start-commands": tuple(
        f"{_COMMANDS_ROW}{row}" for row in ("chdir", "no-", "port-", "read-only", "not-", "manifest-")
    ),
    "trial": ("test_trial.py", "test_incidents.py::test_explain_"),
    "platforms": ("test_platforms.py",),
    "real-parts": ("test_real_parts.py",),
    "selinux": ("test_real_parts.py::test_fixes_keep_their_labels_",),
    "installs": ("test_installs.py",),
    "bundles": ("test_bundles.py",),
    "harness": ("test_harness.py",),
}
PARTS = (*TARGETS, *TESTS)


def part_of(test: str) -> str:
    matches = [(len(start), part) for part, starts in TESTS.items() for start in starts if test.startswith(start)]
    if not matches:
        raise LookupError(f"{test} is in no part; add it to molecule/parts/table.py")
    return max(matches)[1]


def files_of(part: str) -> set[str]:
    return {f"tests/lab/{start.partition('::')[0]}" for start in TESTS.get(part, ())}

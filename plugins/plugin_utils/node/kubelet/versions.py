"""Every rule that depends on the Kubernetes version, with its source. Paths are in kubernetes/kubernetes."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...model.releases import NEWEST_KUBERNETES
from ...model.version import Version

_NOT_YET = (99, 0)


class GateLife(NamedTuple):
    beta: tuple[int, int]
    on: tuple[int, int]
    """By default."""
    stable: tuple[int, int] = _NOT_YET


# pkg/kubelet/apis/config/v1beta1/defaults.go. A setting has the last default whose release has been reached.
_DEFAULTS: dict[str, list[tuple[tuple[int, int], Any]]] = {
    "cgroupDriver": [((1, 0), "cgroupfs")],
    "containerRuntimeEndpoint": [((1, 27), "unix:///run/containerd/containerd.sock")],
    # pkg/kubelet/eviction/defaults_linux.go
    "evictionHard": [
        (
            (1, 0),
            {
                "memory.available": "100Mi",
                "nodefs.available": "10%",
                "nodefs.inodesFree": "5%",
                "imagefs.available": "15%",
                "imagefs.inodesFree": "5%",
            },
        )
    ],
    "failCgroupV1": [((1, 0), False), ((1, 35), True)],
    "failSwapOn": [((1, 0), True)],
    "healthzBindAddress": [((1, 0), "127.0.0.1")],
    "healthzPort": [((1, 0), 10248)],
    "port": [((1, 0), 10250)],
    "protectKernelDefaults": [((1, 0), False)],
    "resolvConf": [((1, 0), "/etc/resolv.conf")],
}

KMSG_REQUIRED = (1, 15)  # pkg/kubelet/oom/oom_watcher_linux.go
CONNTRACK_NOT_REQUIRED = (1, 32)  # cmd/kubeadm/app/preflight/checks_linux.go
CONNTRACK_TABLE_CAPPED = (1, 36)  # kube-proxy; issue 141943
USER_NAMESPACE_GATE_ON = (1, 37)  # pkg/features/kube_features.go, KubeletInUserNamespace
CRI_V1_ACCEPTED = (1, 23)  # pkg/kubelet/cri/remote/remote_runtime.go: tries v1, then v1alpha2
CRI_V1_REQUIRED = (1, 26)  # the same file
DRIVER_FROM_CRI_OPT_IN = (1, 28)  # pkg/features/kube_features.go, KubeletCgroupDriverFromCRI
DRIVER_FROM_CRI_BY_DEFAULT = (1, 31)  # the same file
DRIVER_FROM_CRI_REQUIRED = (1, 38)  # planned, and put off twice: pull requests 136731 and 139269
DOCKERSHIM_REMOVED = (1, 24)  # CHANGELOG-1.24
CONFIG_DIR_MERGE_PATCH = (1, 29)  # cmd/kubelet/app/server.go, mergeKubeletConfigurations
CONFIG_DIR_WITHOUT_OPT_IN = (1, 30)  # the same file; earlier, KUBELET_CONFIG_DROPIN_DIR_ALPHA must be set

# kubeadm's preflight: cmd/kubeadm/app/preflight, and the release of kubernetes/system-validators that it vendors.
KUBEADM_WANTS_KERNEL_4_19 = (1, 32)
KUBEADM_FEWER_PROGRAMS = (1, 33)
KUBEADM_ONLY_WARNS_OF_KERNEL = (1, 34)
KUBEADM_OPTIONS_BY_HIERARCHY = (1, 34)
KUBEADM_REFUSES_V1 = (1, 35)

CGROUP_V2_SUPPORTED = (1, 19)  # KEP-2254; earlier releases look for a v1 mount of cpu
CGROUP_V2_STABLE = (1, 25)  # the same
LIMITED_SWAP_NEEDS_V2 = (1, 30)  # cmd/kubelet/app/server.go
FAIL_CGROUP_V1_KNOWN = (1, 31)  # pkg/kubelet/apis/config/validation/validation_linux.go
SINGLE_PROCESS_OOM_KILL_KNOWN = (1, 32)  # the same file
# google/cadvisor, fs/fs.go, in the release that each kubelet vendors.
CADVISOR_TYPES = {
    **dict.fromkeys(("ext", "btrfs", "tmpfs", "xfs", "zfs"), (1, 0)),
    "overlay": (1, 17),  # v0.35
    "nfs": (1, 21),  # v0.39
}
CADVISOR_EVERY_TMPFS = (1, 17)  # v0.35; earlier, only the first of each name
CADVISOR_SEARCHES_ROOT = (1, 19)  # v0.37.5; earlier, the search for a subvolume's mount stops short of /
CADVISOR_NEEDS_NO_NODE = (1, 23)  # v0.40
CADVISOR_ANY_DEVICE = (1, 36)  # v0.56, fs/vfs/plugin.go, adds f2fs and many more

# Of a later release, nothing is claimed but what is announced, and what an earlier one already removed.
NEWEST_KNOWN = NEWEST_KUBERNETES[:2]
GATES_KNOWN = ((1, 21), NEWEST_KNOWN)  # gate_history.py; key_history.py has the keys, removed_flags.py the flags
EMPTY_RESOLV_CONF_COUNTS = (1, 23)  # k8s.io/kubelet config/v1beta1/types.go: a pointer; earlier, "" is the default
RESERVED_LABELS_REJECTED = (1, 16)  # cmd/kubelet/app/options/options.go, ValidateKubeletFlags
DROP_IN_NEEDS_API_VERSION = (1, 32)  # cmd/kubelet/app/server.go, mergeKubeletConfigurations
IN_TREE_CLOUDS_REMOVED = (1, 31)  # the same file, run
IN_TREE_CLOUDS_DISABLED = (1, 29)  # the same, with the gate DisableCloudProviders on by default
CLOUDS_REMOVED_EARLIER = {"openstack": (1, 26), "aws": (1, 27)}  # github.com/kubernetes/website/issues/46481
# pkg/kubelet/apis/config/validation/validation.go
SWAP_BEHAVIORS_CHANGED = (1, 30)
ENFORCEMENTS_MUST_DIFFER = (1, 31)
COMPRESSIBLE_ENFORCEMENTS = (1, 32)
RUN_ONCE_REJECTED = (1, 32)
MORE_SYSCTLS_NAMESPACED = (1, 35)  # k8s.io/component-helpers node/util/sysctl; at the earliest, as 1.34 has none
# pkg/features/kube_features.go
GATE_LIVES = {
    "CustomCPUCFSQuotaPeriod": GateLife(beta=(1, 36), on=(1, 36), stable=(1, 36)),
    "KubeletCrashLoopBackOffMax": GateLife(beta=(1, 35), on=(1, 35)),
    "KubeletEnsureSecretPulledImages": GateLife(beta=(1, 35), on=(1, 35)),
    "NodeLogQuery": GateLife(beta=(1, 30), on=(1, 36), stable=(1, 36)),
    "NodeSwap": GateLife(beta=(1, 28), on=(1, 30), stable=(1, 34)),
}
# pkg/kubelet/cm/{cpumanager,memorymanager,dra} and pkg/kubelet/allocation: the first release that reads each file.
CHECKPOINT_READ_SINCE = {
    "cpu_manager_state": (1, 10),
    "memory_manager_state": (1, 22),
    "allocated_pods_state": (1, 33),
    "actuated_pods_state": (1, 33),
    "dra_manager_state": (1, 34),
}
CHECKSUMS_KNOWN = ((1, 21), (1, 35))  # state/checkpoint.go of both managers; 1.36 hashes a further field


def default_of(key: str, version: Version | None) -> Any:
    """With no version known, the oldest default holds: it raises no alarm that a version might not bear out."""
    history = _DEFAULTS.get(key, [])
    reached = [value for release, value in history if version is not None and version >= release]
    if version is None and history:
        return history[0][1]
    return reached[-1] if reached else None


def is_within(version: Version | None, releases: tuple[tuple[int, int], tuple[int, int]]) -> bool:
    return version is not None and releases[0] <= version[:2] <= releases[1]

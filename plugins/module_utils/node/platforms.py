"""The ways in which Kubernetes gets onto a node. All that differs between them is said here, and topics ask."""

from __future__ import annotations

from typing import Any, Literal, Mapping, NamedTuple

from ..host import systemd
from ..host.host import Host

Area = Literal["kubelet", "credentials", "runtime", "host", "image"]
"""`host` is the kernel's settings, swap and devices; `image` is the packages and the boot loader."""


class Layout(NamedTuple):
    """Of a distribution, which runs the kubelet under a unit of its own. A relative path starts at `data_dir`."""

    data_dir: str
    servers: tuple[str, ...]
    """The units that usually run the control plane too."""
    workers: tuple[str, ...]
    paths: Mapping[str, str]
    """By the kubelet's flag."""
    settings: Mapping[str, Any]
    """Where its kubelet differs from upstream's defaults."""
    socket: str
    runtime_root: str
    server_trace: str
    """Only a control plane has this."""
    admin_kubeconfig: str
    api_port: int = 6443
    peer_port: int = 2380
    """The one on which the members of its datastore talk."""
    etcd: str = "server/db/etcd/member"
    balanced_kubeconfig: str | None = None
    """The kubelet gets this one while a balancer runs on the node."""
    runtime_config: str | None = None
    runtime_unit: str | None = None
    generated: tuple[str, ...] = ()
    """The kubelet's configuration file, at its present place and at earlier ones."""
    drop_ins: str | None = None
    log: str | None = None
    """The kubelet's, if that is not the journal."""
    own_flags: tuple[str, ...] = ()
    """Those of the kubelet that it takes for itself."""
    renews_at_start: bool = False
    """Each start writes the kubelet's credentials anew, for the name that the host then has."""
    stop_mark: str | None = None
    start_command: str | None = None
    """Where starting the unit alone will not do."""


class Platform(NamedTuple):
    name: str
    title: str
    owns: Mapping[Area, str]
    """What it writes by itself, each with where or how its operator changes that. No fix edits these."""
    signs: tuple[str, ...] = ()
    """Any of these paths gives it away."""
    starter: str | None = None
    """The unit that starts the runtime and the kubelet at boot, which are not enabled."""
    has_operators: bool = False
    """They run its control plane, in static pods that are unlike kubeadm's."""
    layout: Layout | None = None

    @property
    def configured_in(self) -> str:
        return self.owns["kubelet"]

    @property
    def renewal(self) -> str:
        return f"Check this node's clock, then {self.owns['credentials']}."


def _rancher(name: str, title: str, server: str, **layout: Any) -> Platform:
    owns: dict[Area, str] = {
        "kubelet": f"/etc/rancher/{name}/config.yaml (`kubelet-arg`), or the unit's environment file",
        "runtime": f"/etc/rancher/{name}/registries.yaml, or the template in agent/etc/containerd of its data-dir",
        "credentials": f"restart {title}, which issues anew what is missing or ends soon; its servers go first",
    }
    return Platform(
        name,
        title,
        owns,
        layout=Layout(
            data_dir=f"/var/lib/rancher/{name}",
            servers=(server,),
            workers=(f"{name}-agent.service",),
            paths={"kubeconfig": "agent/kubelet.kubeconfig"},
            settings={
                "failSwapOn": False,
                "readOnlyPort": 0,
                "evictionHard": {"nodefs.available": "5%", "imagefs.available": "5%"},
            },
            socket="/run/k3s/containerd/containerd.sock",
            runtime_root="agent/containerd",
            runtime_config="agent/etc/containerd/config.toml",
            server_trace="server/db",
            admin_kubeconfig="server/cred/admin.kubeconfig",
            drop_ins="agent/etc/kubelet.conf.d",
            renews_at_start=True,
            **layout,
        ),
    )


def _of_node_pool(settings: str) -> dict[Area, str]:
    return {
        "kubelet": settings,
        "runtime": settings,
        "image": "the node pool's image",
        "credentials": "approve this node's request if `kubectl get csr` has one pending, or else replace the node",
    }


K3S = _rancher("k3s", "k3s", "k3s.service")
RKE2 = _rancher(
    "rke2",
    "RKE2",
    "rke2-server.service",
    log="agent/logs/kubelet.log",
    own_flags=("alsologtostderr", "log-file", "log-file-max-size", "logtostderr", "stderrthreshold"),
)
K0S = Platform(
    "k0s",
    "k0s",
    {
        "kubelet": "the worker profile in k0s.yaml, or the unit's --kubelet-extra-args",
        "runtime": "/etc/k0s/containerd.d",
        "credentials": "restart the controllers, which renew theirs; join a worker again with `k0s token create`",
    },
    layout=Layout(
        data_dir="/var/lib/k0s",
        servers=("k0scontroller.service",),
        workers=("k0sworker.service",),
        paths={"kubeconfig": "kubelet.conf", "root-dir": "kubelet", "cert-dir": "kubelet/pki"},
        settings={"failSwapOn": False, "readOnlyPort": 0, "rotateCertificates": True},
        socket="/run/k0s/containerd.sock",
        runtime_root="containerd",
        server_trace="pki/ca.key",
        admin_kubeconfig="pki/admin.conf",
        etcd="etcd/member",
        balanced_kubeconfig="/run/k0s/nllb/kubeconfig.yaml",
        generated=("/run/k0s/kubelet/config.yaml", "kubelet-config.yaml"),
    ),
)
MICROK8S = Platform(
    "microk8s",
    "MicroK8s",
    {
        "kubelet": "/var/snap/microk8s/current/args/kubelet",
        "runtime": "/var/snap/microk8s/current/args/containerd-template.toml",
        "credentials": "run `microk8s refresh-certs` on a control plane; on a worker, leave and join again",
    },
    layout=Layout(
        data_dir="/var/snap/microk8s",
        servers=("snap.microk8s.daemon-kubelite.service",),
        workers=(),
        paths={"kubeconfig": "current/credentials/kubelet.config", "root-dir": "common/var/lib/kubelet"},
        settings={"failSwapOn": False, "evictionHard": {"nodefs.available": "1Gi", "imagefs.available": "1Gi"}},
        socket="/var/snap/microk8s/common/run/containerd.sock",
        runtime_root="common/var/lib/containerd",
        runtime_config="current/args/containerd.toml",
        runtime_unit="snap.microk8s.daemon-containerd.service",
        server_trace="current/var/kubernetes/backend",
        admin_kubeconfig="current/credentials/client.config",
        api_port=16443,
        peer_port=19001,
        own_flags=("containerd",),
        stop_mark="current/var/lock/stopped.lock",
        start_command="microk8s start",
    ),
)
OPENSHIFT = Platform(
    "openshift",
    "OpenShift",
    {
        "kubelet": "a KubeletConfig or a MachineConfig",
        "runtime": "a ContainerRuntimeConfig or a MachineConfig",
        "host": "a MachineConfig or a Tuned profile",
        "image": "a MachineConfig",
        "credentials": "approve this node's pending requests with `oc adm certificate approve`",
    },
    signs=("/etc/machine-config-daemon", "/usr/local/bin/kubenswrapper"),
    has_operators=True,
)
EKS = Platform(
    "eks",
    "EKS",
    _of_node_pool("the node group's user data (its NodeConfig)"),
    signs=("/etc/eks/kubelet/environment", "/etc/systemd/system/nodeadm-run.service", "/etc/eks/bootstrap.sh"),
    starter="nodeadm-run.service",
)
AKS = Platform(
    "aks", "AKS", _of_node_pool("the node pool's custom node configuration"), ("/opt/azure/containers/kubelet.sh",)
)
GKE = Platform(
    "gke",
    "GKE",
    # Its /etc does not outlast a boot.
    {**_of_node_pool("the node pool's system configuration"), "host": "the node pool's system configuration"},
    signs=("/home/kubernetes/kubelet-config.yaml", "/home/kubernetes/bin/kubelet"),
    starter="kube-node-configuration.service",
)
FLATCAR = Platform(
    "flatcar", "Flatcar", {"image": "its Ignition configuration or a sysext"}, ("/usr/share/flatcar", "/etc/flatcar")
)
KUBESPRAY = Platform("kubespray", "Kubespray", {}, ("/etc/kubernetes/kubelet-config.yaml",))
KUBEADM = Platform("kubeadm", "kubeadm", {})

PLATFORMS = {
    platform.name: platform
    for platform in (K3S, RKE2, K0S, MICROK8S, OPENSHIFT, EKS, AKS, GKE, FLATCAR, KUBESPRAY, KUBEADM)
}


def recognise(host: Host) -> Platform:
    """Of a node whose kubelet has a unit to itself, or will have. Any that gives no sign is treated as kubeadm's."""
    return next((each for each in PLATFORMS.values() if any(map(host.glob, each.signs))), KUBEADM)


def starts_at_boot(host: Host, unit: systemd.Unit) -> bool:
    """To enable a unit that has a starter would let it run ahead of that."""
    if unit["enabled"] or unit["masked"] or not unit["installed"]:
        return unit["enabled"]
    starter = recognise(host).starter
    found = systemd.unit(host, starter) if starter else None
    return found is not None and (found["enabled"] or found["active_state"] == "active")

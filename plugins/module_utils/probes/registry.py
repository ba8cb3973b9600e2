"""Every probe. Ansible ships to the node only what is imported by name."""

from __future__ import annotations

from typing import Callable

from .apiserver import probe_apiserver
from .capacity import probe_capacity
from .certificates import probe_certificates
from .cgroups import probe_boot, probe_cgroups
from .checkpoints import probe_checkpoints
from .confinement import probe_confinement
from .conntrack import probe_conntrack, probe_conntrack_table
from .control_plane import probe_control_plane
from .docker import probe_docker
from .files import probe_absent, probe_file, probe_glob
from .filesystems import probe_root_device, probe_usage
from .guest import probe_guest
from .healthz import probe_healthz
from .identity import probe_identity
from .inotify import probe_inotify
from .install import probe_kernel_options, probe_machine
from .kernel_modules import probe_kernel_modules
from .kmsg import probe_kmsg
from .kubelet import probe_kubelet
from .kubelet_launch import probe_flag_error, probe_gates
from .network import probe_cni_programs, probe_network
from .pod_cgroups import probe_pod_cgroups
from .ports import probe_ports
from .resolvers import probe_resolvers
from .runtime import probe_endpoint, probe_matches, probe_pod_storage, probe_runtimes
from .swap import probe_swap
from .sysctl import probe_sysctl
from .system import probe_system
from .traffic import probe_traffic
from .volumes import probe_claim_retries, probe_orphans

_ALL: tuple[Callable[..., object], ...] = (
    probe_absent,
    probe_apiserver,
    probe_boot,
    probe_capacity,
    probe_certificates,
    probe_cgroups,
    probe_checkpoints,
    probe_claim_retries,
    probe_cni_programs,
    probe_confinement,
    probe_conntrack,
    probe_conntrack_table,
    probe_control_plane,
    probe_docker,
    probe_endpoint,
    probe_file,
    probe_flag_error,
    probe_gates,
    probe_glob,
    probe_guest,
    probe_healthz,
    probe_identity,
    probe_inotify,
    probe_kernel_modules,
    probe_kernel_options,
    probe_kmsg,
    probe_kubelet,
    probe_machine,
    probe_matches,
    probe_network,
    probe_orphans,
    probe_pod_cgroups,
    probe_pod_storage,
    probe_ports,
    probe_resolvers,
    probe_root_device,
    probe_runtimes,
    probe_swap,
    probe_sysctl,
    probe_system,
    probe_traffic,
    probe_usage,
)
PROBES = {probe.__name__: probe for probe in _ALL}

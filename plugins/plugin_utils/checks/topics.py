"""Every topic that an audit covers."""

from __future__ import annotations

from typing import Any

from ..topic import Topic
from . import (
    apiserver,
    certificates,
    cgroup_driver,
    cgroups,
    claims,
    cni,
    conntrack,
    dns,
    inotify,
    kernel_modules,
    kmsg,
    kubelet_checkpoints,
    kubelet_config,
    kubelet_flags,
    kubelet_service,
    ports,
    rootfs,
    runtime_api,
    runtime_config,
    runtime_service,
    stale_volumes,
    storage,
    swap,
    sysctl_kernel,
    sysctl_network,
)

TOPICS: tuple[Topic[Any], ...] = (
    apiserver.TOPIC,
    certificates.TOPIC,
    cgroup_driver.TOPIC,
    cgroups.TOPIC,
    claims.TOPIC,
    cni.TOPIC,
    conntrack.TOPIC,
    inotify.TOPIC,
    kernel_modules.TOPIC,
    kmsg.TOPIC,
    dns.TOPIC,
    kubelet_checkpoints.TOPIC,
    kubelet_config.FILES,
    kubelet_config.VALUES,
    kubelet_flags.TOPIC,
    kubelet_service.TOPIC,
    ports.TOPIC,
    rootfs.TOPIC,
    runtime_api.TOPIC,
    runtime_config.TOPIC,
    runtime_service.TOPIC,
    stale_volumes.TOPIC,
    storage.TOPIC,
    swap.TOPIC,
    sysctl_kernel.TOPIC,
    sysctl_network.TOPIC,
)

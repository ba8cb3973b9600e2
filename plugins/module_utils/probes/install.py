"""What an installer looks at before it begins."""

from __future__ import annotations

import gzip
import os
import re
from typing import TypedDict

from ..formats import environment_file
from ..host import Host

# Where kubeadm looks, in its order.
_KERNEL_CONFIGS = (
    "/proc/config.gz",
    "/boot/config-{}",
    "/usr/src/linux-{}/.config",
    "/usr/src/linux/.config",
    "/usr/lib/modules/{}/config",
    "/usr/lib/ostree-boot/config-{}",
    "/usr/lib/kernel/config-{}",
    "/usr/src/linux-headers-{}/.config",
    "/lib/modules/{}/build/.config",
)


class Machine(TypedDict):
    cpus: int
    """Those that a process may use."""
    os_id: str
    absent_programs: list[str]
    occupied: list[str]
    """Of the paths asked about, the files that exist and the folders that are not empty."""


class KernelOptions(TypedDict):
    file: str | None
    enabled: list[str]
    has_configs_module: bool
    """kubeadm loads it as a last resort, which makes /proc/config.gz."""


def probe_machine(host: Host, programs: list[str], paths: list[str]) -> Machine:
    return Machine(
        cpus=len(os.sched_getaffinity(0)),
        os_id=environment_file.parse(host.read("/etc/os-release") or "").get("ID", "").lower(),
        absent_programs=[program for program in programs if not host.which(program)],
        occupied=[path for path in paths if os.path.isfile(host.path(path)) or host.listdir(path)],
    )


def probe_kernel_options(host: Host, names: list[str]) -> KernelOptions:
    release = (host.read("/proc/sys/kernel/osrelease") or "").strip()
    file = next(filter(host.exists, (path.format(release) for path in _KERNEL_CONFIGS)), None)
    content = (host.read_bytes(file) if file else None) or b""
    text = (gzip.decompress(content) if file and file.endswith(".gz") else content).decode(errors="replace")
    enabled = set(re.findall(r"^CONFIG_(\w+)=[ym]", text, re.M))
    return KernelOptions(
        file=file,
        enabled=[name for name in names if name in enabled],
        has_configs_module=bool(host.glob(f"/lib/modules/{release}/kernel/kernel/configs.ko*")),
    )

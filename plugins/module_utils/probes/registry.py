"""Every probe. Ansible ships to the node only what is imported by name."""

from __future__ import annotations

from typing import Callable

from .cri import probe_cri
from .files import probe_file, probe_glob
from .healthz import probe_healthz
from .kubelet import probe_kubelet
from .kubelet_launch import probe_flag_error, probe_gates
from .network import probe_network
from .runtime import probe_runtimes
from .system import probe_system

_ALL: tuple[Callable[..., object], ...] = (
    probe_cri,
    probe_file,
    probe_flag_error,
    probe_gates,
    probe_glob,
    probe_healthz,
    probe_kubelet,
    probe_network,
    probe_runtimes,
    probe_system,
)
PROBES = {probe.__name__: probe for probe in _ALL}

"""Imports only the probes that are asked for. A node compiles all that it imports, anew at each run."""

from __future__ import annotations

import functools
import gc
import importlib
import zipimport
from typing import Any, Callable, Mapping


def speed_up_imports() -> None:
    # This process ends within seconds, and each collection, the last one too, would walk all of Ansible's objects.
    gc.disable()
    gc.freeze()
    # zipimport compiles each file twice: once only to learn its name.
    if compile_source := getattr(zipimport, "_compile_source", None):
        vars(zipimport)["_compile_source"] = functools.lru_cache(maxsize=1)(compile_source)


def load_probe(request: Mapping[str, Any]) -> Callable[..., object]:
    if not request["probe"].startswith("probe_"):
        raise AttributeError(f"{request['probe']} is no probe")
    module = importlib.import_module(f"{__name__.rpartition('.')[0]}.{request['file']}")
    probe: Callable[..., object] = getattr(module, request["probe"])
    return probe


def _shipped() -> None:
    """Never called. Ansible ships to the node what it sees imported."""
    from . import (  # noqa: F401
        apiserver,
        capacity,
        certificates,
        cgroups,
        checkpoints,
        confinement,
        conntrack,
        control_plane,
        cri,
        distribution,
        docker,
        files,
        filesystems,
        guest,
        healthz,
        identity,
        inotify,
        install,
        kernel_modules,
        kmsg,
        kubelet,
        kubelet_launch,
        network,
        pod_cgroups,
        ports,
        resolvers,
        runtime,
        swap,
        sysctl,
        system,
        traffic,
        volumes,
    )

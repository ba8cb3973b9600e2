"""Imports only the probes that are asked for. A node compiles all that it imports, anew at each run."""

from __future__ import annotations

import functools
import importlib
import zipimport
from typing import Any, Callable, Mapping, Sequence


def load_probes(requests: Sequence[Mapping[str, Any]]) -> dict[str, Callable[..., object]]:
    # zipimport compiles each file twice: once only to learn its name.
    if compile_source := getattr(zipimport, "_compile_source", None):
        vars(zipimport)["_compile_source"] = functools.lru_cache(maxsize=1)(compile_source)
    package = __name__.rpartition(".")[0]
    return {
        request["probe"]: getattr(importlib.import_module(f"{package}.{request['file']}"), request["probe"])
        for request in requests
        if request["probe"].startswith("probe_")
    }


def _shipped() -> object:
    """Never called. Ansible ships what it sees imported."""
    from .registry import PROBES

    return PROBES

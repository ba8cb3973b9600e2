"""Imports only the probes that are asked for. A node compiles all that it imports, anew at each run."""

from __future__ import annotations

import functools
import importlib
import zipimport
from typing import Any, Callable, Mapping


def compile_each_file_once() -> None:
    """zipimport compiles each file twice: once only to learn its name."""
    if compile_source := getattr(zipimport, "_compile_source", None):
        vars(zipimport)["_compile_source"] = functools.lru_cache(maxsize=1)(compile_source)


def load_probe(request: Mapping[str, Any]) -> Callable[..., object]:
    if not request["probe"].startswith("probe_"):
        raise AttributeError(f"{request['probe']} is no probe")
    module = importlib.import_module(f"{__name__.rpartition('.')[0]}.{request['file']}")
    probe: Callable[..., object] = getattr(module, request["probe"])
    return probe


def _shipped() -> object:
    """Never called. Ansible ships what it sees imported."""
    from .registry import PROBES

    return PROBES

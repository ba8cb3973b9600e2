"""Imports only the probes that are asked for. A node compiles all that it imports, anew at each run."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import Callable

from .request import Request


def load(file: str) -> ModuleType:
    """`file` is a dotted path below module_utils."""
    return importlib.import_module(f"{__name__.rsplit('.', 2)[0]}.{file}")


def load_probe(request: Request) -> Callable[..., object]:
    if not request["probe"].startswith("probe_"):
        raise AttributeError(f"{request['probe']} is no probe")
    probe: Callable[..., object] = getattr(load(request["file"]), request["probe"])
    return probe

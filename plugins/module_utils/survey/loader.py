"""Imports only the probes that are asked for. A node compiles all that it imports, anew at each run."""

from __future__ import annotations

import functools
import gc
import importlib
import sys
import zipimport
from types import ModuleType
from typing import Callable

from .request import Request


def comes_from_zip() -> bool:
    """Tell whether this is a process of Ansible's own, which lives for one module run."""
    return isinstance(globals().get("__loader__"), zipimport.zipimporter)


def speed_up_imports() -> None:
    # This process ends within seconds, and each collection, the last one too, would walk all of Ansible's objects.
    gc.disable()
    gc.freeze()
    # Each of some forty threads would wake 200 times a second, only to ask for the interpreter's lock.
    sys.setswitchinterval(0.1)
    # zipimport unpacks and compiles each file twice: once only to learn its name.
    if get_code := getattr(zipimport, "_get_module_code", None):
        vars(zipimport)["_get_module_code"] = functools.lru_cache(maxsize=None)(get_code)


def load(file: str) -> ModuleType:
    """`file` is a dotted path below module_utils."""
    return importlib.import_module(f"{__name__.rsplit('.', 2)[0]}.{file}")


def load_probe(request: Request) -> Callable[..., object]:
    if not request["probe"].startswith("probe_"):
        raise AttributeError(f"{request['probe']} is no probe")
    probe: Callable[..., object] = getattr(load(request["file"]), request["probe"])
    return probe

"""The controller side of the module kubelet_config."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from ..plugin_utils.action import KubeletFixAction


class ActionModule(KubeletFixAction):
    MODULE = "kubelet_config"
    ARGUMENTS: ClassVar[Mapping[str, Any]] = {
        "settings": {"type": "dict", "required": True},
        "restart": {"type": "bool", "default": False},
        "run_id": {"type": "str"},
    }

"""The controller side of the module kubelet_config."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from ..module_utils.change.run_id import FIX_ARGUMENTS
from ..plugin_utils.action import KubeletFixAction


class ActionModule(KubeletFixAction):
    MODULE = "kubelet_config"
    ARGUMENTS: ClassVar[Mapping[str, Any]] = {
        "settings": {"type": "dict", "required": True},
        "restart": {"type": "bool", "default": False},
        **FIX_ARGUMENTS,
    }

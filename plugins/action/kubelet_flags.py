"""The controller side of the module kubelet_flags."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from ..module_utils.change.run_id import FIX_ARGUMENTS
from ..plugin_utils.action import KubeletFixAction


class ActionModule(KubeletFixAction):
    MODULE = "kubelet_flags"
    ARGUMENTS: ClassVar[Mapping[str, Any]] = {
        "absent": {"type": "list", "elements": "str", "required": True},
        "restart": {"type": "bool", "default": False},
        **FIX_ARGUMENTS,
    }

"""The controller side of the module kubelet_checkpoints."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from ..module_utils.change.run_id import FIX_ARGUMENTS
from ..plugin_utils.action import KubeletFixAction
from ..plugin_utils.kubelet.versions import CHECKPOINT_READ_SINCE


class ActionModule(KubeletFixAction):
    MODULE = "kubelet_checkpoints"
    ARGUMENTS: ClassVar[Mapping[str, Any]] = {
        "files": {"type": "list", "elements": "str", "choices": list(CHECKPOINT_READ_SINCE)},
        "restart": {"type": "bool", "default": False},
        **FIX_ARGUMENTS,
    }

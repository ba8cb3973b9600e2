"""Every topic that an audit covers."""

from __future__ import annotations

from typing import Any

from ..topic import Topic
from . import (
    kubelet_config,
    kubelet_service,
)

TOPICS: tuple[Topic[Any], ...] = (
    kubelet_config.TOPIC,
    kubelet_service.TOPIC,
)

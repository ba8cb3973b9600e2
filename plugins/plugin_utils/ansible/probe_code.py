"""What `node_probe` needs beside its questions. It is made once, before Ansible forks a worker for each host."""

from __future__ import annotations

import base64
import json
import zlib
from pathlib import Path

from .private import OLDEST_NODE_PYTHON

_PLUGINS = Path(__file__).parents[2]


def _packed() -> str:
    """Each text goes by its dotted name. A package has an empty one."""
    texts: dict[str, str] = {}
    for file in _PLUGINS.glob("module_utils/**/[a-z]*.py"):
        path = Path("kubeready", file.relative_to(_PLUGINS))
        texts.update({".".join(folder.parts): "" for folder in path.parents[:-1]})
        texts[".".join(path.with_suffix("").parts)] = file.read_text(encoding="utf-8")
    return base64.b64encode(zlib.compress(json.dumps(texts).encode())).decode()


PROBE_ARGUMENTS = {"code": _packed(), "oldest_python": list(OLDEST_NODE_PYTHON)}

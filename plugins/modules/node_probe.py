#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: node_probe
short_description: Internal. Runs probes for this collection's action plugins
version_added: 1.0.0
description:
  - Its result holds raw configuration files, so it refuses to run unless that result is hidden.
  - Use M(kubeready.node.node_facts) instead.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
options:
  code:
    description: The collection's code for nodes, packed by the action plugin.
    type: str
  oldest_python:
    description: The oldest Python that the controller's Ansible supports on a node.
    type: list
    elements: int
  requests:
    description: The probes to run, each with C(probe), the C(file) that has it, and C(args).
    type: list
    elements: dict
    required: true
  timeout:
    description: Seconds after which a probe is abandoned.
    type: float
    required: true
  patience:
    description: Seconds that a probe waits for one command or socket.
    type: float
    required: true
  guesses:
    description: The files whose C(guess) starts the probes that will probably be asked for next.
    type: list
    elements: str
    default: []
  kubelet_wait:
    description: Seconds for which the first of O(requests) may run alone.
    type: float
    default: 0
"""

RETURN = r"""
answers:
  description:
    - One for each of O(requests), in order, with the probe's C(value) or an C(error).
    - Then one for each probe that a guess started, with its C(request) too.
  returned: success
  type: list
  elements: dict
"""

import sys

# Python looks in the working folder first, whoever owns it.
if "" in sys.path:
    sys.path.remove("")

import binascii
import gc
import importlib
import json
import zlib
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# This mark makes it what Ansible calls a JSONARGS module. Ansible sends it bare, and spares the node its own library,
# which would take longer to compile than the probes do.
ARGUMENTS = r"""<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>"""


class Sources:
    """Imports from memory, so that an audit needs no room on any disk."""

    def __init__(self, packed: str) -> None:
        self._texts = json.loads(zlib.decompress(binascii.a2b_base64(packed)))

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._texts:
            return None
        return ModuleSpec(name, self, is_package=not self._texts[name])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Have Python make the usual one."""

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self._texts[module.__name__], module.__name__, "exec"), vars(module))


def answer(arguments: dict[str, Any]) -> dict[str, object]:
    if not arguments.get("_ansible_no_log") or "code" not in arguments:
        return {"failed": True, "msg": "node_probe is internal; use kubeready.node.node_facts"}
    if list(sys.version_info) < arguments["oldest_python"]:
        return {"failed": True, "msg": "this ansible-core requires a newer Python on the node"}
    # This process ends within seconds, so collections would only cost time.
    gc.disable()
    # Each of some forty threads would wake 200 times a second, only to ask for the interpreter's lock.
    sys.setswitchinterval(0.1)
    sys.meta_path.insert(0, Sources(arguments["code"]))
    return {"answers": importlib.import_module("kubeready.module_utils.survey.runner").serve(arguments)}


if __name__ == "__main__":
    print(json.dumps(answer(json.loads(ARGUMENTS))))

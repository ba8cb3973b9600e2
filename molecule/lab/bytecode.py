"""Fills the node's bytecode cache (see image/sitecustomize.py), so that no test compiles a fix module."""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from .access import VM_HOST
from .ansible_environment import ansible_environment
from .machine import Machine
from .paths import INVENTORY, PROJECT

# Only a matter of speed, so a file that is broken must not fail the lab.
_COMPILE = """python3 -c '
import contextlib, json, sys, zipimport
for name, source in json.load(sys.stdin).items():
    with contextlib.suppress(SyntaxError):
        zipimport._compile_source(name, source.encode())
'"""


def _sources() -> dict[str, str]:
    files = [path for folder in ("modules", "module_utils") for path in (PROJECT / "plugins" / folder).rglob("*.py")]
    return {str(path.relative_to(PROJECT)): path.read_text() for path in sorted(files)}


def inputs() -> list[str]:
    return [version("ansible-core"), *_sources().values()]


def fill() -> None:
    Machine().sh(_COMPILE, stdin=json.dumps(_sources()).encode())
    ansible = str(Path(sys.executable).with_name("ansible"))
    # The first adds Ansible's own files. The second brings the programs that the probes start into the page cache.
    for module in ("ansible.builtin.ping", "kubeready.node.node_facts"):
        command = [ansible, "-i", str(INVENTORY), VM_HOST, "-m", module]
        subprocess.run(command, env=ansible_environment(), stdin=subprocess.DEVNULL, capture_output=True, check=False)

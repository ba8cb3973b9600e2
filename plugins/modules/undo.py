from __future__ import annotations

DOCUMENTATION = r"""
module: undo
short_description: Internal. Puts back what one run changed on a node
description:
  - It restarts nothing. Use the playbook C(kubeready.node.rollback) instead.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.fix]
options:
  run:
    description: The run to undo. By default, the latest that changed the node.
    type: str
  gates:
    description: The kinds of step that could do harm, and may be taken all the same.
    type: list
    elements: str
    choices: [boot_args, network, swap]
    default: []
  plan:
    description: Act as in check mode.
    type: bool
    default: false
"""

from ..module_utils.change.fix_module import run_fix_module
from ..module_utils.fixes.undo import undo_run


def main() -> None:
    run_fix_module(
        {
            "run": {"type": "str"},
            "gates": {"type": "list", "elements": "str", "choices": ["boot_args", "network", "swap"], "default": []},
            "plan": {"type": "bool", "default": False},
        },
        undo_run,
    )


if __name__ == "__main__":
    main()

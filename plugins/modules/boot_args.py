#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: boot_args
short_description: Set the kernel's arguments for the next boot, with GRUB, grubby or cmdline.txt
version_added: 1.0.0
description:
  - With GRUB it writes C(/etc/default/grub.d/zz-kubeready.cfg) and generates a new C(grub.cfg). That file is
    installed only if its default entry boots the same kernel and differs by the given arguments alone.
    Check mode cannot run the generator, so it does not make this comparison.
  - Where GRUB reads boot entries, grubby updates each, after a backup; the module itself edits C(/etc/default/grub).
  - On a Raspberry Pi it edits the first line of C(cmdline.txt).
  - It refuses any other loader, a container, and arguments that booting depends on, such as C(root) and C(console).
  - It never reboots.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.fix]
options:
  present:
    description: Arguments to have, each as C(name) or C(name=value). Other values of the same name stay.
    type: list
    elements: str
    default: []
  absent:
    description: Arguments to drop. A name alone stands for all of its values, except those in O(present).
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Boot with cgroup v2 and its memory controller
  kubeready.node.boot_args:
    present: [systemd.unified_cgroup_hierarchy=1]
    absent: [systemd.unified_cgroup_hierarchy, cgroup_disable=memory]
"""

RETURN = r"""
changes:
  description: What it changed, or would change in check mode.
  returned: success
  type: list
  elements: str
left:
  description: What it could not or must not do, and why. The fault then counts as still there.
  returned: success
  type: list
  elements: str
notes:
  description: What else the operator should know.
  returned: success
  type: list
  elements: str
"""

from ..module_utils.change.fix_module import run_fix_module
from ..module_utils.topics.cgroups.fix import ensure_boot_args
from ..module_utils.topics.cgroups.undo import UNDO


def main() -> None:
    run_fix_module(
        {
            "present": {"type": "list", "elements": "str", "default": []},
            "absent": {"type": "list", "elements": "str", "default": []},
        },
        ensure_boot_args,
        UNDO,
    )


if __name__ == "__main__":
    main()

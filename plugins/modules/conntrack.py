from __future__ import annotations

DOCUMENTATION = r"""
module: conntrack
short_description: Install the conntrack program
description:
  - Uses the package manager of the node (apt-get, dnf, tdnf, yum, zypper, pacman or apk) and its configured sources.
  - Does nothing if the program is there. No service is restarted.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.fix]
options:
  timeout:
    description: Seconds to wait for each run of the package manager.
    type: int
    default: 600
"""

EXAMPLES = r"""
- name: Have what kubeadm requires before Kubernetes 1.32
  kubeready.node.conntrack:
"""

from ..module_utils.change.fix_module import run_fix_module
from ..module_utils.fixes.conntrack import ensure_conntrack


def main() -> None:
    run_fix_module({"timeout": {"type": "int", "default": 600}}, ensure_conntrack)


if __name__ == "__main__":
    main()

from __future__ import annotations

DOCUMENTATION = r"""
module: report
short_description: Internal. Prints the summary and writes the report
description:
  - Covers the hosts that this run has audited so far. Run it once for each play.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
"""

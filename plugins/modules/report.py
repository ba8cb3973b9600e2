from __future__ import annotations

DOCUMENTATION = r"""
module: report
short_description: Internal. Prints the summary and writes the report
description:
  - Covers the hosts that this run has audited so far, and then fails those that C(kubeready_fail_on) names.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
"""

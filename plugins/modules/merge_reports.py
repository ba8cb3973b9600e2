from __future__ import annotations

DOCUMENTATION = r"""
module: merge_reports
short_description: Internal. The work of the playbook merge
description:
  - Reads the reports that C(kubeready_reports) names, prints their summary, and writes them as one.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only]
"""

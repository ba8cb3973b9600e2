"""Documentation of the `explain_log` action, which runs on the controller."""

from __future__ import annotations

DOCUMENTATION = r"""
module: explain_log
short_description: Print the cause of a kubelet's failure from a log file
author: The kubeready.node maintainers
description:
  - Reads a log file on the controller, and prints its cause and other findings as plain lines. It contacts no host.
  - Returns the same keys as the P(kubeready.node.explain#filter) filter.
options:
  path:
    description: A regular file of up to 256 MiB, in UTF-8, UTF-16 or UTF-32. Relative to the working directory.
    type: path
    required: true
  report_dir:
    description: Folder on the controller in which to write C(explain.json), also in check mode.
    type: path
"""

EXAMPLES = r"""
- name: Explain a saved log
  kubeready.node.explain_log:
    path: kubelet.log
"""

RETURN = r"""
cause:
  description: Id of the finding that explains the failure, or null if the log shows none.
  type: str
  returned: success
findings:
  description: Findings as in a report, the cause first.
  type: list
  elements: dict
  returned: success
"""

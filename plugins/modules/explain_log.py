#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

"""Documentation of the `explain_log` action, which runs on the controller."""

from __future__ import annotations

DOCUMENTATION = r"""
module: explain_log
short_description: Print the cause of a kubelet's failure from a log file
version_added: 1.0.0
author: The kubeready.node maintainers
description:
  - Reads a log file on the controller, and prints its cause and other findings as plain lines. It contacts no host.
  - Returns the same keys as the P(kubeready.node.explain#filter) filter.
requirements: [xopen, charset-normalizer]
options:
  path:
    description:
      - A file or a folder, relative to the working directory.
      - Files may be packed with gzip, xz, bzip2 or zstd, and hold up to 256 MiB of UTF-8, UTF-16 or UTF-32.
    type: path
  paths:
    description: Several of those, which are read together.
    type: list
    elements: path
    default: []
    version_added: 1.1.0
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
  returned: success
  type: str
  sample: swap.active
summary:
  description: The verdict in one line.
  returned: success
  type: str
findings:
  description: Findings as in a report, the cause first. One that the log cannot decide has C(candidates).
  returned: success
  type: list
  elements: dict
works:
  description: Whether the log shows that things work, with no error since.
  returned: success
  type: bool
recognised:
  description: Whether the file holds a log at all. If not, a null cause does not mean health.
  returned: success
  type: bool
programs:
  description: The programs whose logs were found.
  returned: success
  type: list
  elements: str
fatal_lines:
  description: The last fatal lines of the latest starts, also when they match no known fault.
  returned: success
  type: list
  elements: str
history:
  description: Faults of earlier starts.
  returned: success
  type: list
  elements: dict
ends_mid_start:
  description: Whether the log ends in a start whose outcome does not show, so that the one before was judged.
  returned: success
  type: bool
"""

# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

"""The `explain` filter."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.engine.explain import verdict
from ..plugin_utils.logs.sources import Source, UnusableLog, of_bytes, of_text

DOCUMENTATION = r"""
name: explain
short_description: Name the cause of a kubelet's failure from log text
version_added: 1.0.0
author: The kubeready.node maintainers
description:
  - Reads a log of Kubernetes, its runtimes, its network plugins, its installers or the kernel, or what kubectl shows,
    in any form in which it is commonly pasted. It needs no node.
  - Only each program's latest start counts. Failures of earlier starts are history.
options:
  _input:
    description: The log as text, bytes or a list of lines, up to 256 MiB. Bytes need xopen and charset-normalizer.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: Read the kubelet's journal
  ansible.builtin.command: journalctl --unit kubelet --no-pager --lines 2000
  register: journal
  changed_when: false

- name: Show the cause
  ansible.builtin.debug:
    msg: "{{ (journal.stdout | kubeready.node.explain).cause }}"
"""

RETURN = r"""
_value:
  description: The verdict.
  type: dict
  contains:
    cause:
      description: Id of the finding that explains the failure, or null if the log shows none.
      type: str
    summary:
      description: The verdict in one line.
      type: str
    findings:
      description: Findings as in a report, the cause first. One that the log cannot decide has C(candidates).
      type: list
      elements: dict
    works:
      description: Whether the log shows that things work, with no error since.
      type: bool
    recognised:
      description: Whether the text holds a log at all. If not, a null cause does not mean health.
      type: bool
    programs:
      description: The programs whose logs were found.
      type: list
      elements: str
    fatal_lines:
      description: The last fatal lines of the latest starts, also when they match no known fault.
      type: list
      elements: str
    history:
      description: Faults of earlier starts.
      type: list
      elements: dict
    ends_mid_start:
      description: Whether the log ends in a start whose outcome does not show, so that the one before was judged.
      type: bool
"""


def explain(log: object) -> dict[str, Any]:
    try:
        return verdict.explain_all([_source(log)])
    except UnusableLog as error:
        raise AnsibleFilterError(str(error)) from None


def _source(log: object) -> Source:
    if isinstance(log, bytes):
        return of_bytes(log)
    if isinstance(log, list) and all(isinstance(line, str) for line in log):
        log = "\n".join(log)
    if not isinstance(log, str):
        # Turning an undefined variable into text raises Ansible's own error, which names it.
        str(log)
        raise UnusableLog("explain takes a log as text, bytes or a list of lines, such as a command's stdout")
    return of_text(log)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"explain": explain}

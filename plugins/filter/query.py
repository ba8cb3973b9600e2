# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

"""The `query` filter."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError

from ..plugin_utils.ansible.variables import plain
from ..plugin_utils.model.errors import BadInput
from ..plugin_utils.report.merge import entries_of
from ..plugin_utils.report.query import compile_query

DOCUMENTATION = r"""
name: query
short_description: Ask a report a question in JMESPath
version_added: 1.0.0
author: The kubeready.node maintainers
description:
  - Each entry under C(hosts) also has its host's C(name) here.
requirements: [jmespath]
positional: expression
options:
  _input:
    description: A report, as in C(report.json).
    type: dict
    required: true
  expression:
    description: The JMESPath expression.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: List the blocked hosts
  ansible.builtin.debug:
    msg: "{{ lookup('file', 'out/report.json') | from_json | kubeready.node.query(blocked) }}"
  vars:
    blocked: "values(hosts)[?status=='blocked'].name"
"""

RETURN = r"""
_value:
  description: What the expression selects.
  type: raw
"""


def query(report: object, expression: str) -> Any:
    try:
        document = plain(report)
        entries_of(document, "the input of query")
        return compile_query(expression)(document)
    except BadInput as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"query": query}

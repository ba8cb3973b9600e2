#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: readiness_info
short_description: Say whether a kubelet can start on this node, and if not, why
version_added: 1.0.0
description:
  - Audits the node for now, for the next boot and for a target version. No finding fails the task.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.read_only, kubeready.node.common.intent]
options:
  report_unreachable:
    description: Return a report with the status V(unreachable), in place of Ansible's own error.
    type: bool
    default: false
"""

EXAMPLES = r"""
# Ad hoc: ansible node-1 --become -m kubeready.node.readiness_info

- name: Ask whether the node would run Kubernetes 1.35
  kubeready.node.readiness_info:
    target_version: "1.35"
  become: true
  register: readiness
  failed_when: readiness.report.status != "ready"
"""

RETURN = r"""
report:
  description: This host's entry of the report. C(report.schema.json), which comes with each report, has every key.
  returned: success
  type: dict
  contains:
    status:
      description: One of V(ready), V(blocked), V(unknown) and V(unreachable).
      returned: success
      type: str
    cause:
      description: Id of the finding that explains why the node is blocked, or null.
      returned: success
      type: str
      sample: swap.active
    passed:
      description: The ids that were checked, and are no fault here.
      returned: success
      type: list
      elements: str
    findings:
      description: Each with C(id), C(severity), C(when), C(summary), C(evidence) and C(fix).
      returned: success
      type: list
      elements: dict
    proof:
      description:
        - What was seen to work, of C(kubelet), C(runtime), C(node_ready) and C(new_pod).
        - Each is true, false, or null where it was not looked at; C(reasons) then says why.
      returned: when a module could run on the host
      type: dict
      version_added: 1.1.0
    recent_changes:
      description: What changed just before the failure began, the latest first, each with C(kind), C(what) and C(at).
      returned: when the host is blocked and has a kubelet
      type: list
      elements: dict
      version_added: 1.1.0
    profile:
      description: By part and name, the versions, settings, sysctls and modules that are compared between nodes.
      returned: when a module could run on the host
      type: dict
      version_added: 1.1.0
    certificates:
      description: By file, when each certificate ends.
      returned: when a module could run on the host
      type: dict
      version_added: 1.1.0
    baseline:
      description: The ids that are C(new) and C(gone), and the C(status) that the host had.
      returned: with C(kubeready_baseline)
      type: dict
      version_added: 1.1.0
    node:
      description: What kind of node it is.
      returned: when a module could run on the host
      type: dict
    intent:
      description: What it was judged for, and where each value came from.
      returned: when a module could run on the host
      type: dict
    error:
      description: Why the host is unreachable.
      returned: when RV(report.status=unreachable)
      type: str
failure:
  description: Why the host fails under C(kubeready_fail_on), or null.
  returned: success
  type: str
"""

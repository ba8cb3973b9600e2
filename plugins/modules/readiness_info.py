from __future__ import annotations

DOCUMENTATION = r"""
module: readiness_info
short_description: Say whether a kubelet can start on this node, and if not, why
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
  description: This host's entry of the report, with C(status), C(cause), C(passed) and C(findings).
  returned: success
  type: dict
failure:
  description: Why the host fails under C(kubeready_fail_on), or null.
  returned: success
  type: str
"""

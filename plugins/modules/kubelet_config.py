#!/usr/bin/python
# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: kubelet_config
short_description: Set kubelet settings in the place that wins
version_added: 1.0.0
description:
  - Follows the kubelet's unit to the flag, drop-in or configuration file that decides each setting,
    and changes that one value. A setting that nothing sets is added to the file that C(--config) names.
  - Reads YAML and JSON. Comments, order, quotes and line ends stay, and parsing proves that nothing else changed.
  - Refuses files that belong to a package, and those that a distribution, OpenShift, EKS, AKS or GKE generates.
  - C(kubeadm upgrade) and Kubespray write these files anew, so make the same change in their input.
author: The kubeready.node maintainers
extends_documentation_fragment: [kubeready.node.common.fix, kubeready.node.common.kubelet_restart]
options:
  settings:
    description: Top-level keys of KubeletConfiguration, each with a string, a number or a boolean.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Give pods the upstream servers of systemd-resolved
  kubeready.node.kubelet_config:
    settings:
      resolvConf: /run/systemd/resolve/resolv.conf
    restart: true
"""

RETURN = r"""
changes:
  description: What it changed, or would change in check mode.
  returned: success
  type: list
  elements: str
left:
  description: What it could not or must not do, and why. The fault then counts as still there.
  returned: success
  type: list
  elements: str
notes:
  description: What else the operator should know.
  returned: success
  type: list
  elements: str
"""

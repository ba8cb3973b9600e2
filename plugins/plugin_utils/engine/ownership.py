"""Never fight the platform: what it writes by itself is not edited, and the fix says where to change it."""

from __future__ import annotations

from dataclasses import replace

from ...module_utils.node.platforms import Area
from ..model.findings import Finding, Fix
from ..model.fixer import Phase
from ..node.node import Node

AREAS: dict[Phase, Area | None] = {
    **dict.fromkeys((Phase.MODULES, Phase.SYSCTLS, Phase.SWAP, Phase.DEVICES), "host"),
    **dict.fromkeys((Phase.PACKAGES, Phase.BOOT_LOADER, Phase.REBOOT), "image"),
    **dict.fromkeys((Phase.KUBELET_FILES, Phase.KUBELET_FLAGS, Phase.KUBELET_CONFIG), "kubelet"),
    **dict.fromkeys((Phase.CREDENTIALS, Phase.CONTROL_PLANE), "credentials"),
    Phase.RUNTIME_FILES: "runtime",
    **dict.fromkeys((Phase.ROOM, Phase.SERVICES, Phase.POD_SUPPLIES, Phase.KUBELET_STATE), None),
    **dict.fromkeys((Phase.CLEAN_UP, Phase.KUBELET_START), None),
}
_TITLES: dict[Area, str] = {
    "kubelet": "the kubelet's settings",
    "runtime": "the runtime's settings",
    "host": "the host's settings",
    "image": "packages and boot arguments",
}


def left_to_platform(finding: Finding, node: Node) -> Finding:
    """A fix by hand is taken to change what its rule's first fixer does."""
    fix, platform = finding.fix, node.kube_platform
    fixers = [remedy.fixer for remedy in fix.remedies] or finding.rule.fixers[:1]
    area = next((area for fixer in fixers if (area := AREAS[fixer.phase]) and node.platform_owns(area)), None)
    if area is None or finding.severity == "unknown" or fix.where == "host" or fix.follows_from:
        return finding
    if area == "credentials":
        return replace(finding, fix=Fix(platform.renewal))
    text = f"{fix.text} On {platform.title}, {_TITLES[area]} are changed in {platform.owns[area]}."
    return replace(finding, fix=Fix(text))

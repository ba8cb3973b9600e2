"""sysctl.kernel_defaults: six values that a kubelet writes as it starts, and exits on if it may not or cannot."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, Installer, automatic, moments
from ...model.fixer import Remedy
from ...node import user_namespace
from ...node.check import Check, UnderKubespray
from ...node.install_plan import variable
from ...node.node import Node
from ...node.survey import Survey
from . import facts as shared
from .facts import KUBELET_VALUES, Sysctls
from .rules import KERNEL_DEFAULTS, SET_SYSCTLS


def gather(survey: Survey, node: Node) -> Sysctls:
    return shared.ask_sysctls(survey, *KUBELET_VALUES)


def check(sysctls: Sysctls, node: Node) -> Iterator[Finding]:
    now = [key for key, value in KUBELET_VALUES.items() if sysctls[key]["value"] != value]
    # A guest cannot see what its host sets at boot.
    later = [] if node.container else [key for key in sysctls if _is_wrong_at_boot(key, sysctls)]
    if not now and not later:
        return
    protect = node.sourced_setting("protectKernelDefaults")
    if protect.value:
        reason, source = "protectKernelDefaults is true", [f"protectKernelDefaults: {protect.source}"]
        yield from shared.undone_by_reload(KERNEL_DEFAULTS, sysctls, {} if node.container else KUBELET_VALUES)
    else:
        now, later = _unwritable(now, sysctls, node), []
        reason, source = "/proc/sys cannot be written", []
    if now or later:
        wrong = {key: sysctls[key] for key in sysctls if key in now or key in later}
        first, *others = now or later
        what = f"{first} {'is not' if now else 'will not be'} {KUBELET_VALUES[first]}"
        what += f" (and {len(others)} more)" if others else ""
        evidence = [*(shared.evidence_of(key, sysctl) for key, sysctl in wrong.items()), *source]
        fix = _fix(wrong, now, bool(protect.value), node)
        yield Finding(
            KERNEL_DEFAULTS, "blocker", f"{what}, and {reason}", evidence, fix, moments(now, later), stops_start=True
        )


def _is_wrong_at_boot(key: str, sysctls: Sysctls) -> bool:
    return shared.is_wrong_at_boot(key, sysctls[key], KUBELET_VALUES[key])


def _unwritable(keys: list[str], sysctls: Sysctls, node: Node) -> list[str]:
    unwritable = [key for key in keys if not sysctls[key]["writable"]]
    if unwritable and not node.system["is_root"]:
        raise Undecidable("only root can tell whether the kubelet may write /proc/sys")
    if unwritable and user_namespace.forgives_kernel_errors(node):
        return [key for key in unwritable if sysctls[key]["value"] is None]
    return unwritable


def _fix(wrong: Sysctls, now: list[str], is_protected: bool, node: Node) -> Fix:
    if absent := [key for key in now if wrong[key]["value"] is None]:
        return Fix(f"Run a kernel that has {', '.join(absent)}.", "host" if node.container else "manual")
    if node.container:
        advice = "" if is_protected else user_namespace.advice(node)
        return shared.on_the_host({key: KUBELET_VALUES[key] for key in wrong}, advice)
    if node.system["is_root"] and not all(wrong[key]["writable"] for key in now):
        return Fix("Mount /proc/sys writable, and run remediate again.")
    if not now and not any(map(shared.can_persist, wrong.values())):
        return shared.edit_by_hand(wrong)
    return automatic("Set the kubelet's values, now and at boot.", Remedy(SET_SYSCTLS, {"values": KUBELET_VALUES}))


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    if node.container:
        return None
    is_protected = variable(node, "kubelet_protect_kernel_defaults")
    return shared.under_kubespray(finding, node.section(CHECK), KUBELET_VALUES) if is_protected else "fixes"


CHECK = Check("kernel_sysctls", (KERNEL_DEFAULTS,), gather, check)
KUBESPRAY = UnderKubespray((KERNEL_DEFAULTS,), _under_kubespray)

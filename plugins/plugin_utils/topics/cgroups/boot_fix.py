"""Chooses the boot arguments for a cgroup fault, or says why none would do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ....module_utils.formats.kernel_args import changed, parts
from ....module_utils.topics.cgroups.probe import Boot, Cgroups
from ...model.findings import Fix, automatic
from ...model.fixer import Remedy
from ...model.version import Version
from ...node.fixers import REBOOT
from ...node.kubelet import versions
from ...node.node import RUNTIME, Node
from . import next_boot
from .next_boot import FORCE_V1, NO_V1, UNIFIED, items, named, switches
from .rules import BOOT_ARGS

V1_REQUIRED = ("cpu", "cpuacct", "cpuset", "memory")
# kubernetes.io, "About cgroup v2". systemd has the cpuset controller from 244 on.
_V2_KERNEL = (5, 8)
_V2_SYSTEMD = 244
_V2_RUNTIMES = {"containerd": (1, 4), "cri-o": (1, 20), "docker": (20, 10)}


class Plan(NamedTuple):
    present: Sequence[str]
    absent: Sequence[str]
    obstacle: str | None = None
    """What to do instead, where these arguments would not help."""


def fix_for(plan: Plan, boot: Boot | None, node: Node, now: bool, at_boot: bool, otherwise: str = "") -> Fix:
    """`now` and `at_boot` say when the fault holds. `otherwise` is a way out that needs no reboot."""
    if plan.obstacle:
        return Fix(f"{plan.obstacle} {otherwise}".strip(), "host" if node.container else "manual")
    if now and not at_boot:
        return automatic("Reboot: the boot arguments are already right.", Remedy(REBOOT))
    steps = [f"{word} {' '.join(words)}" for word, words in (("with", plan.present), ("without", plan.absent)) if words]
    text = f"{' and '.join(steps)}. {otherwise}".strip()
    if node.container:
        return Fix(f"Boot the host {text}", "host")
    if boot is None or boot["loader"] is None:
        return Fix(f"Boot {text} Set that by hand: {boot['where'] if boot else 'the boot loader could not be read'}.")
    if changed(boot["arguments"], plan.present, plan.absent) == boot["arguments"]:
        return Fix(f"It is set to boot {text} That has no effect: look at the initramfs and the init system.")
    write = Remedy(BOOT_ARGS, {"present": list(plan.present), "absent": list(plan.absent)})
    return automatic(f"Boot {text}", write, *([Remedy(REBOOT)] if now else []))


def runtime_without_v2(node: Node) -> str | None:
    """Name the runtime, if it is too old for cgroup v2."""
    cri = node.runtime["cri"] if node.has(RUNTIME) else None
    if cri is None or (version := Version.parse(cri["version"])) is None:
        return None
    return f"{cri['name']} {cri['version']}" if version < _V2_RUNTIMES.get(cri["name"], ()) else None


def to_v2(boot: Boot | None, node: Node, was_v2: bool) -> Plan:
    obstacle = None if was_v2 else _against_v2(boot, node)
    return Plan([f"{UNIFIED}=1"], _contradicting(boot, f"{UNIFIED}=1", UNIFIED, parts(FORCE_V1)[0]), obstacle)


def to_v1(now: Cgroups, boot: Boot | None, node: Node) -> Plan:
    systemd, without_v1 = (boot["systemd"], boot["without_v1"]) if boot else (None, [])
    present = [f"{UNIFIED}=0", *([FORCE_V1] if (systemd or 0) >= next_boot.SYSTEMD_V1_NEEDS_FORCE else [])]
    obstacle = None
    if node.setting("failCgroupV1"):
        obstacle = "cgroup v1 is no way out, as this kubelet refuses it."
    elif (systemd or 0) >= next_boot.SYSTEMD_WITHOUT_V1:
        obstacle = f"systemd {systemd} cannot boot with cgroup v1."
    elif lacking := [name for name in V1_REQUIRED if name not in now["kernel_controllers"] or name in without_v1]:
        obstacle = f"This kernel shows no {' or '.join(lacking)} controller for cgroup v1."
    elif systemd is None and not node.container:
        obstacle = "Have the init system mount the cgroup v1 controllers."
    return Plan(present, _contradicting(boot, present[0], UNIFIED, NO_V1), obstacle)


def to_enable(controllers: Sequence[str], now: Cgroups, boot: Boot | None, node: Node) -> Plan:
    words = boot["arguments"] if boot and boot["loader"] else now["arguments"]
    disabling = [word for word in named(words, "cgroup_disable") if set(items(word)) & set(controllers)]
    still_off = [name for word in disabling for name in items(word) if name and name not in controllers]
    present = [f"cgroup_disable={','.join(still_off)}"] if still_off else []
    for name in controllers:
        is_pi = name == "memory" and boot is not None and boot["loader"] == "cmdline.txt"
        if is_pi and "cgroup_enable=memory" not in words:
            present += ["cgroup_memory=1", "cgroup_enable=memory"]
        elif not named(switches(words, name), "cgroup_disable"):
            return Plan((), (), _why_absent(name, now, node))
    return Plan(present, disabling)


def _against_v2(boot: Boot | None, node: Node) -> str | None:
    """The change must suit the kubelet that is installed, whichever version is being judged."""
    installed = Version.parse(node.config["version"]) if node.config else None
    kernel = Version.parse(node.system["kernel"].partition("-")[0])
    systemd = boot["systemd"] if boot else None
    if installed and installed < versions.CGROUP_V2_STABLE:
        first = "upgrade the kubelet to {}.{} or later".format(*versions.CGROUP_V2_STABLE)
    elif runtime := runtime_without_v2(node):
        first = f"upgrade {runtime}"
    elif node.runtime["services"] and not (node.runtime["cri"] and node.runtime["cri"]["version"]):
        first = "get the runtime to answer, so that its version is known"
    elif kernel and kernel < _V2_KERNEL:
        first = "upgrade the kernel to {}.{} or later".format(*_V2_KERNEL)
    elif systemd is None and not node.container:
        return "Have the init system mount cgroup v2 at /sys/fs/cgroup."
    elif systemd is not None and systemd < _V2_SYSTEMD:
        first = f"upgrade systemd to {_V2_SYSTEMD} or later"
    else:
        return None
    return f"First {first}; then boot with {UNIFIED}=1."


def _contradicting(boot: Boot | None, wanted: str, *names: str) -> list[str]:
    return [word for word in named(boot["arguments"] if boot else [], *names) if word != wanted]


def _why_absent(name: str, now: Cgroups, node: Node) -> str:
    if now["mode"] == "v2" and name in now["v1_mounts"]:
        return f"Unmount {now['v1_mounts'][name]}, which holds {name} for cgroup v1, and stop what mounts it."
    if now["kernel_controllers"].get(name) is False:
        return f"This kernel has {name} off by default: boot it with cgroup_enable={name}."
    if node.container:
        return f"On the host, delegate {name} to this guest: `Delegate=yes` in the unit that starts it."
    if now["mode"] != "v2" and name in now["kernel_controllers"]:
        return f"Have the init system mount the {name} controller under /sys/fs/cgroup; systemd does so at boot."
    return f"Boot a kernel that is built with the {name} controller."

"""What can keep a machine from booting as a node."""

from __future__ import annotations

from ...model.command import on_node
from ...model.rule import Advice, Bars, Doc, Rule, Stage

KERNEL_BROKEN = Rule(
    "boot.kernel_broken",
    stage=Stage.UPKEEP,
    bars=Bars.REBOOT,
    installer="breaks",
    advice=Advice("manual", "Make room in /boot if it is full, and install that kernel again; or boot another."),
    commands=(on_node("df -h /boot"), on_node("ls -l /boot /lib/modules")),
    doc=Doc(
        title="The kernel of the next boot is not whole",
        sees="After the reboot the machine does not answer, and its console says `Unable to mount root fs`.",
        why="An upgrade was cut short, or met a full `/boot`.",
        rule="""Only `reboot_check` looks for it. Blocker: the default entry of GRUB or grubby has no kernel image, no
        initial RAM disk, no `modules.dep`, or a `root=` that does not exist. Under another loader the newest installed
        kernel is judged, and an info says so. Unknown: ostree has staged a deployment.""",
    ),
)

KERNEL_LACKS = Rule(
    "boot.kernel_lacks",
    stage=Stage.UPKEEP,
    bars=Bars.REBOOT,
    installer="breaks",
    advice=Advice("manual", "Install that kernel's package of extra modules, and build its drivers; or boot another."),
    commands=(on_node("ls /lib/modules /lib/modules/*/updates"),),
    doc=Doc(
        title="The kernel of the next boot lacks what this node uses",
        sees="After the reboot, `Module br_netfilter not found in directory /lib/modules`, or no network.",
        why="Extra modules come in a package of their own, and DKMS can fail without failing the upgrade.",
        rule="""Only `reboot_check` looks for it. Blocker: the running kernel has something that the next lacks, or that
        its `module_blacklist=` denies. That is a module that the runtime, kube-proxy or the network plugin needs; the
        driver of a network interface or of a mounted disk's filesystem; a loaded out-of-tree module; or a build option
        that containers need.""",
    ),
)

DEVICE_MISSING = Rule(
    "boot.device_missing",
    stage=Stage.UPKEEP,
    bars=Bars.REBOOT,
    installer="breaks",
    advice=Advice("manual", "Correct that line of /etc/fstab, or add `nofail` to it if the node works without."),
    commands=(on_node("findmnt --verify"),),
    doc=Doc(
        title="fstab names a device that does not exist",
        sees="After the reboot the console says `You are in emergency mode`.",
        why="A disk was detached or formatted again, and systemd does not finish booting without it.",
        rule="""Only `reboot_check` looks for it. Blocker. No fault: swap, and a line with `noauto`, `nofail`, `_netdev`
        or `x-systemd.automount`.""",
    ),
)

"""What can be wrong with the filesystems."""

from __future__ import annotations

from ....module_utils.topics.storage.undo import UNDO
from ...model.command import on_node
from ...model.fixer import Fixer, Phase
from ...model.rule import Advice, Bars, Doc, Rule, Stage

MAKE_ROOM = Fixer(module="disk_space", phase=Phase.ROOM, impact="live", consent=("disk",), undo=UNDO)

DEVICE_UNKNOWN = Rule(
    "rootfs.device_unknown",
    stage=Stage.MANAGERS,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice(
        "host",
        "In a container on btrfs, pass the backing block device to the guest. "
        "Otherwise put the kubelet's root folder on ext4 or xfs.",
    ),
    commands=(on_node("findmnt --target {root}"),),
    doc=Doc(
        title="The kubelet finds no device for its folder",
        sees="The kubelet exits with `failed to get rootfs info`.",
        why="It measures its disk by device, which a guest on btrfs or a rare filesystem does not show.",
        rule="""The kubelet exits if its cAdvisor finds no device for the kubelet's folder. It knows ext, xfs, btrfs,
        zfs and tmpfs, overlay from 1.17 and NFS from 1.21; from 1.36 any filesystem on a device under `/dev` is taken
        as known. Before 1.23, btrfs also needs its device node, which a guest usually lacks. btrfs alone is no fault,
        and nothing is with `localStorageCapacityIsolation: false`.""",
        fix="""In a container, on the host: pass the block device (the text has the line for LXC, LXD, Incus, Docker,
        Podman or nspawn), or give the folder an ext4 or xfs volume. Otherwise manual.""",
    ),
)

LOW = Rule(
    "storage.low",
    stage=Stage.CONTAINERS,
    bars=Bars.NOTHING,
    installer="breaks",
    fixers=(MAKE_ROOM,),
    advice=Advice("manual", "Find the full filesystem with `df -h` and `df -i`, and free or add space."),
    commands=(on_node("df -h"), on_node("df -i")),
    doc=Doc(
        title="A filesystem is full, or nearly",
        sees="The node has `DiskPressure` and evicts pods, or programs fail with `no space left on device`.",
        why="The kubelet evicts well before the disk is full: by default with 10% free, or 15% for images.",
        rule="""Free bytes and inodes of the kubelet's filesystem (`nodefs`) and the runtime's (`imagefs`), against the
        effective `evictionHard` and `evictionSoft`. One key in `evictionHard` switches the defaults off, unless
        `mergeDefaultEvictionSettings` is set; k3s, RKE2 and MicroK8s have defaults of their own. A blocker below a
        threshold, and on a filesystem that is full, out of inodes or read-only; a warning below 1.2 times a threshold.
        If the runtime is down on such a filesystem, this is the cause. A filesystem that hangs is `unknown`, and the
        other is still judged.""",
        fix="""With the consent `disk`, the module `disk_space` deletes old journal files, then rotated logs under
        `/var/log`, then unused images, until the warning ends. It keeps files that are open, audit and database logs,
        and folders that a container has mounted. An image goes only if the runtime can pull its digest at that
        moment. Manual on a filesystem that holds neither `/var/log` nor the images.""",
    ),
)

NOT_MOUNTED = Rule(
    "storage.not_mounted",
    stage=Stage.RESOURCES,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Stop the kubelet and the runtime, mount the filesystem, and start them again."),
    commands=(on_node("findmnt --verify"),),
    doc=Doc(
        title="A filesystem that pods need is not mounted",
        sees="Images and etcd's data seem to be gone, and the root filesystem fills up.",
        why="The mount failed at boot, and `nofail` let the node go on without it.",
        rule="""A warning if fstab has a mount for a folder of the kubelet, the runtime, etcd or the pods' logs, and
        nothing is mounted there. A blocker if pods or the control plane also fail.""",
    ),
)

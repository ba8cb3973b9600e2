"""What can be wrong with swap, and what fixes it."""

from __future__ import annotations

from ....module_utils.topics.swap.undo import UNDO
from ...model.command import on_node
from ...model.fixer import Fixer, Phase
from ...model.rule import Advice, Bars, Doc, Rule, Stage

SWAPOFF = Fixer(module="swap", phase=Phase.SWAP, impact="live", consent=(), undo=UNDO)

ACTIVE = Rule(
    "swap.active",
    stage=Stage.SWAP,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(SWAPOFF,),
    settled_by_state=True,
    advice=Advice("node", "Run `swapoff -a`, and keep fstab, swap units and zram from turning it on at boot."),
    commands=(on_node("cat /proc/swaps"), on_node("grep swap /etc/fstab")),
    doc=Doc(
        title="Swap is on, or returns at boot",
        sees="The kubelet exits with `running with swap on is not supported`, often after a reboot.",
        why="By default the kubelet refuses swap, and `swapoff -a` lasts only until the next boot.",
        rule="""A blocker if `/proc/swaps` lists any area and `failSwapOn` is true; a warning while a running kubelet
        has not met it yet, or if swap only returns at boot. It returns from fstab, `.swap` units, GPT discovery,
        zram-generator, zram-tools, zram-config, dphys-swapfile, swapspace, systemd-swap, Armbian, the Azure agent, or a
        `swapon` in rc.local, cron, a local service or cloud-init. Swap that cloud-init sets up on a new instance is
        `info`; on Azure, where each new resource disk brings it back, it is a warning. No fault: `failSwapOn: false`,
        `noauto`, a masked unit, zram whose `host-memory-limit` the node exceeds. If the inventory has
        `kubelet_fail_swap_on: false` and the kubelet does not, the fix is `inventory`; in a container it is
        `host`.""",
        fix="""Module `swap`. It persists first: `noauto` in `/etc/fstab` and `/etc/crypttab`, a `noauto` line for a
        discovered partition, masks in `/etc/systemd/system`, one setting in `/etc/waagent.conf` or
        `/etc/default/armbian-zram-config`. It reloads systemd if that would start a swap unit again (not on a node with
        an NVIDIA GPU, nor where the reload would apply someone's pending edit of the kubelet's or the runtime's unit).
        Then it runs `swapoff`, unless the swapped pages, the eviction threshold and 256 MiB exceed available memory, or
        a cgroup would pass its limit. Scripts, user data and a swap unit that another unit requires are named and left.
        No swap file or partition is deleted. In a container the fix is `host`. Consent: `host_swap` for a `swapoff` on
        a hypervisor.""",
    ),
)

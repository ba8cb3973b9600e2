"""What can be wrong with kernel settings, and what fixes it."""

from __future__ import annotations

from ....module_utils.topics.sysctl.undo import UNDO
from ...model.command import on_node
from ...model.fixer import Fixer, Phase
from ...model.rule import Advice, Bars, Doc, Rule, Stage
from ..kernel_modules import rules as kernel_modules

SET_SYSCTLS = Fixer(module="sysctl", phase=Phase.SYSCTLS, impact="live", consent=(), undo=UNDO)

KERNEL_DEFAULTS = Rule(
    "sysctl.kernel_defaults",
    stage=Stage.CONTAINER_MANAGER,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(SET_SYSCTLS,),
    advice=Advice(
        "node",
        "Set vm.overcommit_memory=1, vm.panic_on_oom=0, kernel.panic=10, kernel.panic_on_oops=1, "
        "kernel.keys.root_maxkeys=1000000 and kernel.keys.root_maxbytes=25000000; for a container, on its host.",
    ),
    commands=(on_node("grep -rE 'overcommit_memory|panic|root_max' /etc/sysctl.conf /etc/sysctl.d"),),
    doc=Doc(
        title="The kubelet may not set its kernel settings",
        sees="The kubelet exits with `invalid kernel flag`, or cannot open a file in `/proc/sys`.",
        why="""It needs six settings at fixed values, and may not write them under `protectKernelDefaults` or in a
        container.""",
        rule="""The kubelet needs exactly `vm.overcommit_memory=1`, `vm.panic_on_oom=0`, `kernel.panic=10`,
        `kernel.panic_on_oops=1`, `kernel.keys.root_maxkeys=1000000` and `kernel.keys.root_maxbytes=25000000`. Another
        value is a blocker under `protectKernelDefaults` or where the key cannot be written, and otherwise no fault,
        since the kubelet sets it. Under `protectKernelDefaults`, a value that is wrong only after a boot is a
        warning.""",
        fix="""Module `sysctl`, with the files of `sysctl.network`. In a container the fix is `host`, even where
        `/proc/sys` is writable.""",
    ),
)

NETWORK = Rule(
    "sysctl.network",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(SET_SYSCTLS,),
    follows_from=(kernel_modules.MISSING,),
    advice=Advice("node", "Set it to 1, and keep it in sysctl.d."),
    commands=(on_node("grep -rE 'forward|bridge-nf' /etc/sysctl.conf /etc/sysctl.d"),),
    doc=Doc(
        title="Forwarding or bridge filtering is off",
        sees="kubeadm stops at `FileContent--proc-sys-net`, or pods reach nothing beyond their node.",
        why="Linux forwards no packets by default, and hardening guides switch it off again.",
        rule="""A blocker if `net.ipv4.ip_forward` is 0 (with `ipv6_stack`, also IPv6 forwarding), or if
        `bridge-nf-call-iptables` is 0 under a plugin that needs `br_netfilter`. A warning if the plugin is unknown, or
        if the value is wrong only after a boot, by the line that wins among sysctl.d, the kernel command line, ufw and
        TuneD, which applies its profiles, `/etc/sysctl.d` and `/etc/sysctl.conf` in that order.
        A line in `/etc/sysctl.conf` that only `sysctl --system` would apply is `info`.""",
        fix="""Module `sysctl` sets single keys and writes `/etc/sysctl.d/90-kubeready.conf`, or
        `/etc/sysctl.d/zzzz-kubeready.conf` to outrank a later file. A file that comes later still is named. Before IPv6
        forwarding, it sets `accept_ra=2` where an advertised default route would be lost. Bridge filtering stays off
        where a firewall would then cut off bridged machines. In a container with a read-only `/proc/sys/net`
        the fix is `host`.""",
    ),
)

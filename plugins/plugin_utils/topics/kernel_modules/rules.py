"""What can be wrong with kernel modules, and what fixes it."""

from __future__ import annotations

from ....module_utils.topics.kernel_modules.undo import UNDO
from ...model.command import KUBELET_LOG, on_node
from ...model.fixer import Fixer, Phase
from ...model.rule import Advice, Bars, Doc, Rule, Stage

LOAD_MODULES = Fixer(module="kernel_modules", phase=Phase.MODULES, impact="live", consent=(), undo=UNDO)

MISSING = Rule(
    "modules.missing",
    stage=Stage.KERNEL_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    fixers=(LOAD_MODULES,),
    advice=Advice(
        "node", "Load the module with modprobe, and list it in modules-load.d; for a container, on its host."
    ),
    commands=(on_node("ls /lib/modules"), on_node("grep -r . /etc/modprobe.d")),
    doc=Doc(
        title="A kernel module is not loaded",
        sees="flannel or kube-proxy crashes, or services do not answer from pods.",
        why="Nothing loads `br_netfilter` on demand, and a container can load no module at all.",
        rule="""`br_netfilter` unloaded is a blocker under flannel, bridge, canal, weave, kube-router and kubenet, no
        fault under plugins that route (such as calico and cilium), and a warning under an unknown one. Modules that
        load on demand are a warning, and a blocker only if they are absent, denied, or unloaded on the host of a
        container: `overlay` (unless containerd has another snapshotter), `nf_conntrack`, `nf_tables` in nftables mode,
        four IPVS modules in IPVS mode (six under Kubespray), and `dummy` for the DNS cache of Kubespray. Those that
        iptables rules load are a fault only if absent or denied, as on RHEL 10 without `kernel-modules-extra`:
        `nft_compat`, `xt_comment` and `xt_conntrack`, and for IPVS mode or Calico also `ip_set` and `xt_set`. A loaded
        module that the next boot will lack is a warning. No fault: built in, or loadable under k3s, RKE2, k0s or
        MicroK8s.""",
        fix="""Module `kernel_modules` writes `/etc/modules-load.d/kubeready.conf` and runs `modprobe`. An `install`
        line or `module_blacklist=` is named, never overridden. A `blacklist` line is named too: the module loads now,
        but not at boot. `br_netfilter` is not loaded where it would cut off bridged machines: under a forward chain of
        iptables or nftables that ends in a drop or a reject, or under firewalld, unless the bridge's zone forwards. In
        a container the fix is `host`.""",
    ),
)

FEATURE_MISSING = Rule(
    "kernel.feature_missing",
    stage=Stage.SANDBOX,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Boot a newer kernel, or one that was built with that feature. /boot/config-* says what this one has."
    ),
    commands=(on_node("uname -r"), KUBELET_LOG),
    doc=Doc(
        title="The kernel lacks a feature that containers need",
        sees="runc fails on `bpf_prog_query`, seccomp, a namespace or a cgroup's file.",
        why="The kernel is too old, or is a vendor's small build.",
        rule="Raised from a log: by `explain`, and by an audit for a unit that is down or a pod that fails.",
    ),
)

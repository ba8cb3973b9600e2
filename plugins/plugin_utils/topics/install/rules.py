"""What can be wrong with an install."""

from __future__ import annotations

from ...model.command import on_controller, on_node
from ...model.rule import Advice, Bars, Doc, Rule, Stage

INVENTORY_INVALID = Rule(
    "inventory.invalid",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("inventory", "Correct the variable or the group that the finding names."),
    commands=(on_controller("ansible-inventory {inventory} --graph"),),
    doc=Doc(
        title="Kubespray rejects the inventory",
        sees="Kubespray stops at one of its first assertions.",
        why="The groups or the variables contradict each other.",
        rule="""A blocker for what Kubespray asserts of its inventory: no control plane, an even number of etcd members,
        a range that is invalid, overlaps the other or is too small, an unknown choice, cilium without `kube_owner:
        root`. Kubespray lets a service range within the pod range pass, so that one has `installer: breaks`.""",
    ),
)

OS_UNSUPPORTED = Rule(
    "os.unsupported",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Install another system, or set allow_unsupported_distribution_setup."),
    commands=(on_node("cat /etc/os-release"),),
    doc=Doc(
        title="Kubespray does not support this system",
        sees="Kubespray stops with `is not a known OS`.",
        why="It has tasks only for the systems that it lists.",
        rule="""A blocker under Kubespray for a system without systemd, for one that it does not list, and for Amazon
        Linux 2023, which lacks the `amazon-linux-extras` that it runs.""",
    ),
)

HOSTNAME_INVALID = Rule(
    "hostname.invalid",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Rename the host."),
    commands=(on_node("uname -n"),),
    doc=Doc(
        title="The node's name is no DNS name",
        sees="The installer rejects the name, or the node never registers.",
        why="The name becomes that of a Kubernetes object.",
        rule="""A blocker if the node's name is no lower-case DNS name: the inventory name under Kubespray, else the
        host name.""",
    ),
)

RESOURCES_LOW = Rule(
    "resources.low",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Give the machine more CPUs or memory."),
    commands=(on_node("nproc"), on_node("grep MemTotal /proc/meminfo")),
    doc=Doc(
        title="Too few CPUs, or too little memory",
        sees="kubeadm stops at `NumCPU` or `Mem`, or Kubespray at its memory assertion.",
        why="Both installers have a minimum.",
        rule="""A blocker for a new control plane with fewer than 2 CPUs or 1700 MiB, and below Kubespray's
        `minimal_master_memory_mb` or `minimal_node_memory_mb`.""",
    ),
)

KERNEL_UNSUPPORTED = Rule(
    "kernel.unsupported",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Boot a kernel that fits. In a guest, copy the hypervisor's `/boot/config-*`."),
    commands=(on_node("uname -r"), on_node("ls /boot")),
    doc=Doc(
        title="The installer rejects this kernel",
        sees="kubeadm stops at `SystemVerification`.",
        why="It checks the kernel's release, its configuration and its cgroups.",
        rule="""A blocker if kubeadm finds no kernel configuration, or an option that it requires is off; for a kernel
        before 3.10, or before 4.19 with kubeadm 1.32 and 1.33; before 5.13 in nftables mode, or 4.9.17 with cilium; and
        for cgroup v1 from 1.35, even where the kubelet may use it (`unknown` with no `kube_version`). From 1.34, a
        release that kubeadm does not list is a warning.""",
    ),
)

PROGRAMS_MISSING = Rule(
    "programs.missing",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Install the program."),
    commands=(on_node("cat /etc/os-release"),),
    doc=Doc(
        title="The installer needs a program that is absent",
        sees="kubeadm stops at `FileExisting`, or a task of Kubespray finds no command.",
        why="Minimal images leave these programs out.",
        rule="""A blocker for a program that kubeadm requires (`ip`, `iptables`, `mount`, `nsenter`; from 1.33 `cp`,
        `losetup`, `mount`; with no version known, all), or that Kubespray runs and does not install (`modinfo`,
        `modprobe`, `swapoff`, `sysctl`).""",
    ),
)

LEFTOVERS = Rule(
    "kubeadm.leftovers",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("manual", "Run `kubeadm reset`."),
    commands=(on_node("ls -lR /etc/kubernetes"),),
    doc=Doc(
        title="An earlier install left its files",
        sees="kubeadm stops at `FileAvailable` or `DirAvailable`.",
        why="It overwrites nothing that could belong to a cluster.",
        rule="""A blocker on a node that has not joined and has a control plane's manifest, a bootstrap kubeconfig, a
        cluster's CA, or anything in `/var/lib/etcd`. Kubespray overlooks its own files, so there only etcd's folder
        counts, with `etcd_deployment_type: kubeadm`.""",
    ),
)

DUPLICATE = Rule(
    "identity.duplicate",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Give each node its own."),
    commands=(on_node("uname -n"), on_node("ip -brief link")),
    doc=Doc(
        title="Two nodes share an identity",
        sees="One node takes the other's place in the cluster, or they get one MAC address.",
        why="They were cloned from one image.",
        rule="""A blocker for nodes of the run that share a host name, machine-id or product UUID. Only a warning on a
        node that has a kubelet. Kubespray sets host names itself. Containers may share a product UUID.""",
    ),
)

CLOCK_SKEW = Rule(
    "clock.skew",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Keep the clocks in step with NTP."),
    commands=(on_node("timedatectl"),),
    doc=Doc(
        title="A clock is wrong",
        sees="`certificate has expired or is not yet valid` on a new cluster, or etcd warns of drift.",
        why="Certificates and leases depend on the clocks agreeing.",
        rule="""A warning for a clock more than a second from the median of the nodes and the controller, and a blocker
        from a minute. The time that a node takes to answer counts in its favour.""",
    ),
)

ADDRESS_MISSING = Rule(
    "network.address_missing",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("inventory", "Set `ip` to an address of the node."),
    commands=(on_node("ip -brief address"),),
    doc=Doc(
        title="Kubespray's `ip` is not on the node",
        sees="Kubespray stops at its assertion on `ip`.",
        why="The kubelet and etcd bind to that address, so a public one behind NAT does not do.",
        rule="A blocker if Kubespray's `ip` is no address of the node.",
    ),
)

NO_NAMESERVER = Rule(
    "network.no_nameserver",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice("inventory", "Set upstream_dns_servers."),
    commands=(on_node("cat /etc/resolv.conf"),),
    doc=Doc(
        title="The node has no nameserver",
        sees="Kubespray stops at its assertion on `/etc/resolv.conf`.",
        why="The cluster's DNS needs a server to forward to.",
        rule="""A blocker under Kubespray if `/etc/resolv.conf` has no nameserver, and the inventory no upstream
        servers.""",
    ),
)

RANGE_CLASH = Rule(
    "network.range_clash",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("inventory", "Choose another range."),
    commands=(on_node("ip route"),),
    doc=Doc(
        title="A cluster range overlaps a route",
        sees="The install succeeds, and pods cannot reach a part of your network.",
        why="The cluster's routes hide the ones that were there.",
        rule="""A warning if the pod or service range overlaps a route other than the default. On an installed node,
        routes within a range are the cluster's own.""",
    ),
)

FIREWALL = Rule(
    "network.firewall",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Open the cluster's ports."),
    commands=(on_node("iptables -S"), on_node("nft list ruleset")),
    doc=Doc(
        title="A firewall is active",
        sees="Nodes do not join, or pods on different nodes do not reach each other.",
        why="The installers open no ports.",
        rule="""A warning if firewalld, ufw, shorewall, or a unit that loads iptables or nftables rules is active. The
        rules are not read.""",
    ),
)

PROXY = Rule(
    "network.proxy",
    stage=Stage.INSTALL,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Extend NO_PROXY."),
    commands=(on_node("grep -i no_proxy /etc/environment"),),
    doc=Doc(
        title="A proxy would catch the cluster's traffic",
        sees="kubeadm waits in vain for a control plane that is up.",
        why="`HTTPS_PROXY` also applies to the cluster's own addresses, unless `NO_PROXY` lists them.",
        rule="""A warning if `HTTPS_PROXY`, in `/etc/environment`, Ansible's environment, systemd's, or the unit of the
        runtime or the kubelet, would catch traffic to the node's address or the cluster's ranges.""",
    ),
)

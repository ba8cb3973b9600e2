"""What can be wrong with the network plugin."""

from __future__ import annotations

from ....module_utils.topics.cni.undo import UNDO
from ...model.command import SYSTEM_PODS, on_control_plane, on_node
from ...model.fixer import Fixer, Phase
from ...model.programs import Program
from ...model.rule import Advice, Bars, Doc, Rule, Stage
from ..apiserver import rules as apiserver
from ..kernel_modules import rules as kernel_modules

FREE_LEASES = Fixer(
    module="pod_addresses", phase=Phase.POD_SUPPLIES, impact="live", consent=("runtime_state",), undo=UNDO
)
READDRESS = Fixer(
    module="pod_bridge", phase=Phase.POD_SUPPLIES, impact="pod network", consent=("runtime_state",), undo=UNDO
)

MISSING = Rule(
    "cni.missing",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    follows_from=(apiserver.UNREACHABLE, kernel_modules.MISSING),
    advice=Advice("manual", "Install a network plugin, or see why its pod does not start on this node."),
    commands=(on_node("ls -l {cni}"), SYSTEM_PODS),
    doc=Doc(
        title="No network plugin works",
        sees="The node is NotReady with `cni plugin not initialized`, or pods stay in `ContainerCreating`.",
        why="No plugin was installed, or its pod has not put its files on this node.",
        rule="""A blocker when the runtime reports `NetworkReady=false` (its folder has no configuration, or the first
        file is invalid), when a program that the configuration calls is absent, empty or not executable (containerd
        reports ready all the same, and also needs `loopback`), or when flannel has not written its `subnet.env`. While
        the runtime is down, the files alone give a warning. On a node with no kubelet yet, an empty folder is info.
        A distribution is judged only while its kubelet runs.""",
        fix="Manual; the finding names the folder, and the file or program.",
    ),
)

VERSION = Rule(
    "cni.version",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Upgrade the CNI plugins, or set a cniVersion that they all know where the file is generated."
    ),
    commands=(on_node("grep -r cniVersion {cni}"),),
    doc=Doc(
        title="A plugin does not speak the configuration's `cniVersion`",
        sees="Pods fail with `incompatible CNI versions`.",
        why="The network's agent writes a newer version than the installed plugins know.",
        rule="Each plugin is asked with `CNI_COMMAND=VERSION`. A blocker if one does not list the version.",
    ),
)

ADDRESSES_LEAKED = Rule(
    "cni.addresses_leaked",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    settled_by_state=True,
    fixers=(FREE_LEASES,),
    advice=Advice("node", "Remove the lease files whose sandbox is gone.", ("runtime_state",)),
    commands=(on_node("find /var/lib/cni/networks -type f | wc -l"),),
    doc=Doc(
        title="Pod addresses are held by pods that are gone",
        sees="Pods fail with `no IP addresses available in range set`, on a node with few pods.",
        why="A crash or a reset removed the sandboxes without telling the plugin.",
        rule="""A blocker if host-local has no address left, and some leases, older than two minutes, belong to no
        sandbox. A warning from 90%.""",
        fix="""The module `pod_addresses` frees a lease, under host-local's lock, if two looks five seconds apart find
        no sandbox for it and no process has its address.""",
    ),
)

ADDRESSES_EXHAUSTED = Rule(
    "cni.addresses_exhausted",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Lower maxPods, or give the node a larger range."),
    commands=(SYSTEM_PODS,),
    doc=Doc(
        title="Every pod address is in use",
        sees="Pods fail with `no IP addresses available`, or `failed to assign an IP address`.",
        why="The node may run more pods than its range has addresses.",
        rule="""A blocker if host-local has leased every address to a sandbox that exists, and a warning from 90%. Other
        allocators show only in the log.""",
    ),
)

BRIDGE_ADDRESS = Rule(
    "cni.bridge_address",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    fixers=(READDRESS,),
    advice=Advice(
        "node",
        "Give the bridge its address, and re-create the pods that have one of the old range.",
        ("runtime_state",),
    ),
    commands=(on_node("ip -brief address show type bridge"),),
    doc=Doc(
        title="The pods' bridge has another address",
        sees="""Pods fail with `"cni0" already has an IP address different from`.""",
        why="The node was given another pod range, and the bridge kept the old one.",
        rule="""A blocker if the bridge's IPv4 address is not the gateway of the configuration, or of flannel's
        `subnet.env`.""",
        fix="""The module `pod_bridge` gives the bridge its address. Pods of the right range keep running, and those of
        the old one get a new sandbox. A bridge with any port but a veth is refused.""",
    ),
)

IPV6_OFF = Rule(
    "cni.ipv6_off",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Switch IPv6 on with sysctl, or take the IPv6 range out of the network's configuration."),
    commands=(on_node("grep . /proc/sys/net/ipv6/conf/*/disable_ipv6"),),
    doc=Doc(
        title="The pod network has an IPv6 range, and IPv6 is off",
        sees="Pods fail with `failed to set bridge addr` and `permission denied`.",
        why="A hardening guide set `disable_ipv6`.",
        rule="A blocker if a bridge is to be the gateway of an IPv6 range that it may not have.",
    ),
)

AGENT_DOWN = Rule(
    "cni.agent_down",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    means_down=(
        Program.CALICO,
        Program.CILIUM,
        Program.FLANNEL,
    ),
    advice=Advice(
        "manual",
        "Read the log of the network plugin's pod on this node, and re-create it. If the plugin was uninstalled, "
        "move its file out of /etc/cni/net.d.",
    ),
    commands=(SYSTEM_PODS, on_node("ls -l {cni}")),
    doc=Doc(
        title="The network plugin's agent does not run",
        sees="Pods fail with `stat /var/lib/calico/nodename`, or cannot reach the Cilium agent.",
        why="The plugin's program only passes the request on to its agent, which has crashed or was uninstalled.",
        rule="""A blocker if Calico's `nodename` file is absent, or nothing listens on Cilium's socket. `unknown` in a
        kubelet's first 90 seconds. Other agents show only in the log.""",
    ),
)

TOKEN_EXPIRED = Rule(
    "cni.token_expired",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Re-create the network plugin's pod on this node, which writes a new token. Check the clock."
    ),
    commands=(SYSTEM_PODS, on_node("date -u")),
    doc=Doc(
        title="The network plugin's token has expired",
        sees="Pods fail with `connection is unauthorized`.",
        why="The plugin's agent renews the token in its kubeconfig, and has stopped doing so.",
        rule="""A blocker if the token in a kubeconfig that the configuration names has expired. Only its end leaves the
        node.""",
    ),
)

NO_POD_RANGE = Rule(
    "cni.no_pod_range",
    stage=Stage.POD_NETWORK,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Give the controller manager --allocate-node-cidrs=true and a --cluster-cidr that is large enough."
    ),
    commands=(on_control_plane("grep cidr /etc/kubernetes/manifests/kube-controller-manager.yaml"),),
    doc=Doc(
        title="The Node has no pod range",
        sees="flannel exits with `pod cidr not assigned`.",
        why="The cluster was made without a pod network range, or has used it up.",
        rule="A blocker if the Node has no `podCIDR`, and the plugin is flannel or takes `usePodCidr`.",
    ),
)

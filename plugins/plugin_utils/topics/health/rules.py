"""That a node does not work, whatever the reason."""

from __future__ import annotations

from ...model.command import AUDIT, DESCRIBE_NODE, KUBELET_LOG, RUNTIME_LOG, log_of_pod, on_node
from ...model.programs import Program
from ...model.rule import Advice, Bars, Doc, Rule, Stage

NOT_READY = Rule(
    "node.not_ready",
    stage=Stage.SYMPTOMS,
    bars=Bars.NOTHING,
    installer="breaks",
    is_symptom=True,
    advice=Advice("manual", "Read the Node's conditions with `kubectl describe node`, and the kubelet's log."),
    commands=(DESCRIBE_NODE, KUBELET_LOG),
    doc=Doc(
        title="The cluster does not take this node as ready",
        sees="`kubectl get nodes` shows `NotReady`, or not this node; or no pod is scheduled to it.",
        why="""This is a symptom. It is the cause only where no other finding explains it, and then quotes the Node's
        own words.""",
        rule="""A blocker if the Node, read with the kubelet's own credentials, is absent, is not `Ready`, has a
        pressure condition or `NetworkUnavailable`, or has had no heartbeat for 50 seconds. `unknown` in a kubelet's
        first 90 seconds, and if the server answers and does not give the Node. Not judged: a standalone kubelet,
        and one that logs in by an `exec` plugin, which is never run; `proof` then says so.""",
    ),
)

PODS_FAILING = Rule(
    "pods.failing",
    stage=Stage.SYMPTOMS,
    bars=Bars.NOTHING,
    installer="breaks",
    is_symptom=True,
    advice=Advice(
        "manual", "Act on the error that is quoted. `journalctl -u kubelet` and the runtime's log have more."
    ),
    commands=(on_node("journalctl --no-pager -u {kubelet} | grep 'Error syncing pod' | tail"), RUNTIME_LOG),
    doc=Doc(
        title="New pods fail for a reason of the node's own",
        sees="""Pods stay in `ContainerCreating` with `FailedCreatePodSandBox`, or fail with `CreateContainerError` or
        `RunContainerError`.""",
        why="""This is a symptom. It is the cause only where no other finding explains it, and then quotes the deepest
        error.""",
        rule="""Read from the last 30 minutes and 5,000 lines that the running kubelet wrote to the journal, beside the
        runtime's list of what it has started. A blocker while a pod keeps failing and nothing of its kind has started
        since it began to: a sandbox, one with a network of its own, or a container. A warning where others do start, or
        where the attempts have stopped with no success. Also a blocker: two pods that have had no sandbox for over five
        minutes, with no reason in the log or only their token's volume. `unknown` for a pod network that fails in the
        kubelet's first 90 seconds, and for a trial that could not be made.
        No fault: a pod that has started since, a crashing container,
        and what lies in a pod's own specification, such as its image's name, its command, its mounts or its runtime
        class.""",
    ),
)

PROXY_DOWN = Rule(
    "kube_proxy.down",
    stage=Stage.SERVICES,
    bars=Bars.NOTHING,
    installer="breaks",
    means_down=(Program.KUBE_PROXY,),
    advice=Advice("manual", "Read the log of this node's kube-proxy pod."),
    commands=(log_of_pod("kube-proxy"),),
    doc=Doc(
        title="kube-proxy does not run on this node",
        sees="Pods start, and reach no service, the cluster's DNS among them.",
        why="kube-proxy writes the rules that lead a service's address to its pods.",
        rule="""A blocker if its container keeps exiting, or its pod has not been ready for its first two minutes. No
        fault where the node has no such pod, as under Cilium.""",
    ),
)

TAKES_NO_PODS = Rule(
    "node.unschedulable",
    stage=Stage.UPKEEP,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Run `kubectl uncordon` once the work on it is done, or move pods off a node that is full."
    ),
    commands=(DESCRIBE_NODE,),
    doc=Doc(
        title="The node is cordoned, or full",
        sees="The node is `Ready`, and new pods go elsewhere or stay `Pending`.",
        why="Someone cordoned it, or it runs as many pods as `maxPods` allows.",
        rule="`info` for a cordon, since that is meant. A warning for a node that is full.",
    ),
)

PROGRAM_FAILING = Rule(
    "program.failing",
    stage=Stage.SYMPTOMS,
    bars=Bars.NOTHING,
    installer="breaks",
    is_symptom=True,
    means_down=(Program.KUBEADM, Program.COREDNS, Program.UNNAMED),
    advice=Advice(
        "manual",
        "Act on that error. The lines before it may say more, and kubeready.node.audit looks at the node itself.",
    ),
    commands=(AUDIT,),
    doc=Doc(
        title="A log ends in an error that no rule knows",
        sees="The error itself, which the finding quotes.",
        why="No list of faults is complete.",
        rule="""Raised by `explain`, never as certain: for a fatal error, for one that keeps coming since the last
        sign that things work, and for any error if there is no such sign.""",
    ),
)

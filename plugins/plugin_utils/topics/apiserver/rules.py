"""What can be wrong with the way to the API server."""

from __future__ import annotations

from ....module_utils.node.service_edit_undo import UNDO
from ...model.command import KUBELET_LOG, KUBELET_UNIT, on_node
from ...model.fixer import Fixer, Phase
from ...model.rule import Advice, Bars, Doc, Rule, Stage

BYPASS_FOR_KUBELET = Fixer(
    module="no_proxy", phase=Phase.KUBELET_FILES, impact="kubelet restart", consent=("restart",), undo=UNDO
)
BYPASS_FOR_RUNTIME = Fixer(
    module="no_proxy", phase=Phase.RUNTIME_FILES, impact="runtime restart", consent=("restart",), undo=UNDO
)

UNREACHABLE = Rule(
    "apiserver.unreachable",
    stage=Stage.REGISTRATION,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice(
        "manual",
        "Check the server address in the kubelet's kubeconfig, and the way there. "
        "On a control-plane node, read the logs of kube-apiserver and etcd under /var/log/pods.",
    ),
    commands=(KUBELET_LOG,),
    doc=Doc(
        title="The kubelet cannot reach the API server",
        sees="The node is NotReady or absent, and the kubelet logs `Unable to register node`.",
        why="A step on the way fails: the name, the route, the port, a proxy, TLS, or the server itself.",
        rule="""The node asks for `/healthz` as its kubelet would: the server, CA and credentials of the kubeconfig that
        the kubelet's flags name, and the proxy of its environment (`HTTPS_PROXY` and `NO_PROXY` by Go's rules;
        `proxy-url` only with rotation off). A blocker names the step that fails: name, route, port, proxy, TLS,
        credentials (401, or a TLS alert) or the server itself (5xx, a hang-up, silence). It does not end a kubelet. It
        is a warning when the server is this node's own static pod or balancer and the kubelet or runtime is down, since
        it follows from that, and when the server fails that check and still takes the kubelet's heartbeats.
        A 403 is no fault. A SOCKS or HTTPS proxy gives `unknown`, and an `exec` credential plugin
        is never run. A standalone kubelet is not checked, and a distribution only while its kubelet runs.""",
        fix="""Manual; the finding says what to look at for that step. Where a deeper finding explains it, that one is
        the cause and has the fix.""",
    ),
)

NAME_UNRESOLVED = Rule(
    "apiserver.name_unresolved",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Mend DNS or /etc/hosts, or the server's name in the kubelet's kubeconfig."),
    commands=(on_node("cat /etc/resolv.conf /etc/hosts"),),
    doc=Doc(
        title="The API server's name does not resolve",
        sees="The kubelet logs `no such host`.",
        why="The node's resolver is down, or the name was only ever in `/etc/hosts`.",
        rule="A blocker, as that step of `apiserver.unreachable`.",
    ),
)

PROXY_FAILS = Rule(
    "apiserver.proxy_fails",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    fixers=(
        BYPASS_FOR_KUBELET,
        BYPASS_FOR_RUNTIME,
    ),
    advice=Advice("manual", "Add the API server to NO_PROXY for the kubelet's unit, or mend the proxy."),
    commands=(KUBELET_UNIT,),
    doc=Doc(
        title="A proxy catches the kubelet's calls",
        sees="The kubelet logs `proxyconnect tcp`, or `Forbidden` from a proxy.",
        why="`HTTPS_PROXY` applies to the API server too, unless `NO_PROXY` lists it.",
        rule="""A blocker, as that step of `apiserver.unreachable`. It names the line that sets the proxy. A warning if
        the runtime's proxy catches the address that a network plugin calls, and a blocker once pods fail.""",
        fix="""The module `no_proxy` extends `NO_PROXY` in a drop-in, if the API server answers without the proxy. A
        kubeconfig's `proxy-url` is manual.""",
    ),
)

NAME_UNCERTIFIED = Rule(
    "apiserver.name_uncertified",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Use a name that the certificate has, or add this one to certSANs and issue it again."),
    commands=(KUBELET_LOG,),
    doc=Doc(
        title="The API server's certificate is for other names",
        sees="The kubelet logs `certificate is valid for ..., not ...`.",
        why="A balancer or a new address came after the certificate was issued.",
        rule="A blocker, as that step of `apiserver.unreachable`.",
    ),
)

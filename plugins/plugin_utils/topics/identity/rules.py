"""Why the API server does not take the kubelet for this node."""

from __future__ import annotations

from ...model.command import on_control_plane, on_controller, on_node
from ...model.rule import Advice, Bars, Doc, Rule, Stage
from ...node.credentials.reissue import REISSUE

CLOCK_WRONG = Rule(
    "clock.wrong",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Set the clock, and keep it with NTP."),
    commands=(on_node("date -u"), on_node("timedatectl")),
    doc=Doc(
        title="The node's clock is wrong",
        sees="`certificate has expired or is not yet valid`, for a certificate that is valid.",
        why="The node judges every date by its own clock.",
        rule="""A warning if the clock of a node with a kubelet is more than five minutes from the controller's, unless
        the API server's agrees with it. A blocker if a certificate is valid by the controller's clock and not by the
        node's.""",
    ),
)

WRONG_CA = Rule(
    "identity.wrong_ca",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    fixers=(REISSUE,),
    advice=Advice("manual", "Join the node again, or give it a kubeconfig and a certificate from this cluster's CA."),
    commands=(
        on_node("openssl x509 -noout -subject -issuer -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem"),
        on_control_plane("openssl x509 -noout -subject -dates -in /etc/kubernetes/pki/ca.crt"),
    ),
    doc=Doc(
        title="The kubelet's certificate or CA is another cluster's",
        sees="`certificate signed by unknown authority`, or `Unauthorized` on every call.",
        why="The cluster was rebuilt or its CA replaced, or the node was cloned from another cluster.",
        rule="""A blocker if the API server's certificate is not from the CA that the kubeconfig trusts, or if it
        refuses a client certificate that names another issuer than that CA.""",
        fix="""A client certificate from another CA is replaced as for `certs.expired`. A node that trusts another CA
        than the API server has may belong to another cluster, so that stays manual.""",
    ),
)

REJECTED = Rule(
    "identity.rejected",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Give the kubelet a credential that the cluster knows, as by joining the node again. On EKS, add an access "
        "entry for the node's role.",
    ),
    commands=(
        on_node("date -u"),
        on_node("openssl x509 -noout -subject -issuer -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem"),
    ),
    doc=Doc(
        title="The API server does not know the kubelet's credentials",
        sees="`Unauthorized` or `system:anonymous` on every call.",
        why="""The token was revoked, the server trusts another client CA, or the cloud's role is not mapped to a
        node.""",
        rule="A blocker for HTTP 401 or a TLS alert, with a credential that has not expired.",
    ),
)

NAME_MISMATCH = Rule(
    "identity.name_mismatch",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Give the node its old name back, or pass that in --hostname-override, and restart the kubelet. To keep the"
        " new name, join the node again.",
    ),
    commands=(
        on_node("uname -n"),
        on_node("openssl x509 -noout -subject -issuer -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem"),
    ),
    doc=Doc(
        title="The node's name is not the one in its certificate",
        sees="""`node "a" is not allowed to modify node "b"`, and the node is NotReady.""",
        why="The host was renamed. A kubelet may act only for the name in its certificate.",
        rule="""A blocker if the names differ and the running kubelet renews no lease. A warning while it still runs
        under the old name. Not judged with a built-in cloud provider, which names the node itself.""",
    ),
)

FORBIDDEN = Rule(
    "identity.forbidden",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual",
        "Issue the kubelet's certificate for system:node:NAME in the group system:nodes, and check that the API "
        "server has the Node authorizer.",
    ),
    commands=(
        on_node("openssl x509 -noout -subject -issuer -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem"),
    ),
    doc=Doc(
        title="The kubelet may not read its own Node",
        sees="`is forbidden` on every call, though `/healthz` answers.",
        why="Its certificate lacks the group `system:nodes`, or the server runs without the Node authorizer.",
        rule="""A blocker for HTTP 403 on the Node that the certificate names. With a token the node's name is not
        certain, and this is `unknown`.""",
    ),
)

NODE_DELETED = Rule(
    "identity.node_deleted",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Restart the kubelet, which registers again. Labels and taints that were set by hand are lost."
    ),
    commands=(on_controller("kubectl get node {name}"),),
    doc=Doc(
        title="The Node object was deleted",
        sees="""The node is missing from `kubectl get nodes`, and the kubelet logs `node "a" not found`.""",
        why="A kubelet registers only as it starts.",
        rule="""A blocker if the Node is absent, and the kubelet logs that it cannot update it and is not trying to
        register it.""",
    ),
)

VERSION_SKEW = Rule(
    "version.skew",
    stage=Stage.UPKEEP,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice(
        "manual", "Install a kubelet that is not newer than the API server, and at most three releases older."
    ),
    commands=(on_controller("kubectl get nodes"),),
    doc=Doc(
        title="The kubelet's release does not fit the API server's",
        sees="""Nothing at first; then pods fail on fields that one side does not know. kubeadm says `[ERROR
        KubeletVersion]`.""",
        why="An unattended upgrade moved the kubelet, or a node was left out of the cluster's upgrades.",
        rule="""A warning for a kubelet of a later release than the API server's, or more than three behind it (two, for
        a kubelet before 1.25).""",
    ),
)

JOIN_TOKEN = Rule(
    "identity.join_token",
    stage=Stage.IDENTITY,
    bars=Bars.NOTHING,
    installer="fails",
    advice=Advice(
        "manual",
        "Run `kubeadm token create --print-join-command` on a control plane, and join with that. If it fails again,"
        " see that the controller manager runs.",
    ),
    commands=(on_control_plane("kubeadm token list"),),
    doc=Doc(
        title="The token for joining has expired",
        sees="`kubeadm join` waits, and finds no `JWS signature` for its token.",
        why="A bootstrap token lasts a day.",
        rule="Raised by `explain`. An audit calls a kubelet that has such a token `identity.rejected`.",
    ),
)

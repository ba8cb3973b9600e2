"""What can be wrong with the kubelet's certificates."""

from __future__ import annotations

from ....module_utils.topics.control_plane.undo import UNDO as RENEWAL_UNDO
from ...model.command import on_controller, on_node
from ...model.fixer import Fixer, Phase
from ...model.rule import Advice, Bars, Doc, Rule, Stage
from ...node.credentials.reissue import REISSUE

RENEW = Fixer(
    module="control_plane_certificates",
    phase=Phase.CONTROL_PLANE,
    impact="control plane restart",
    consent=("certs", "restart"),
    undo=RENEWAL_UNDO,
)

EXPIRED = Rule(
    "certs.expired",
    stage=Stage.CREDENTIALS,
    bars=Bars.NOTHING,
    installer="fails",
    fixers=(
        REISSUE,
        RENEW,
    ),
    advice=Advice(
        "manual",
        "Check the clock, /var/lib/kubelet/pki/kubelet-client-current.pem and `kubeadm certs check-expiration`. "
        "Renew what has expired, or join the node again.",
    ),
    commands=(
        on_node("date -u"),
        on_node("openssl x509 -noout -subject -issuer -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem"),
        on_controller("kubectl get csr"),
    ),
    doc=Doc(
        title="A certificate has expired or cannot be loaded",
        sees="The node is NotReady, or the kubelet exits with `unable to load bootstrap kubeconfig`.",
        why="""Certificates last a year by default. Rotation was off, the node was down when it was due, or a clock is
        wrong.""",
        rule="""Dates are judged by the node's clock. A blocker when the client certificate (in a file, embedded or
        rotated) has expired or cannot be loaded, when the cluster's CA has expired, or when the serving certificate
        cannot be loaded. The kubelet's log then blames the bootstrap file; an absent bootstrap file alone is no fault.
        A warning 30 days before expiry (90 for a CA), but for a certificate that rotation renews only after 92% of its
        life. A certificate that is not valid yet points at the clock. An expired self-signed serving certificate is
        info. A kubeconfig, its CA or the client CA that is absent or invalid is reported as `kubelet.config_missing` or
        `kubelet.config_invalid`. k3s and RKE2 issue theirs at each start, and are judged only while they run.""",
        fix="""With the consent `certs`, the module `kubelet_certificate` replaces the kubelet's client certificate, and
        `control_plane_certificates` renews those that kubeadm made; see [fleet.md](fleet.md#certificates). Both refuse
        on a clock that is more than five minutes from the controller's. A CA, and the kubelet's serving certificate,
        are manual.""",
    ),
)

"""Where the collection's knowledge of releases ends."""

from __future__ import annotations

from ...model.command import KUBELET_LOG
from ...model.releases import NEWEST_CONTAINERD, NEWEST_KUBERNETES, NEWEST_KUBESPRAY
from ...model.rule import Advice, Bars, Doc, Rule, Stage

TOO_NEW = Rule(
    "version.too_new",
    stage=Stage.UPKEEP,
    bars=Bars.NOTHING,
    installer="breaks",
    advice=Advice("manual", "Read its release notes, or upgrade this collection."),
    commands=(KUBELET_LOG,),
    doc=Doc(
        title="A release is newer than the collection's tables",
        sees="Nothing. The verdict is less sure than on an older release.",
        why="A release can drop a flag, lock a gate or change a default.",
        rule=f"""The tables of flags, gates, keys and defaults end at Kubernetes {NEWEST_KUBERNETES.release}, with
        containerd {NEWEST_CONTAINERD.release} and Kubespray {NEWEST_KUBESPRAY.release}. A later kubelet, containerd or
        target version is `info`; for the target of a configured kubelet, `kubelet.config_invalid` says it. What is
        already announced for a later release still counts, and so does all that the node's own programs say.""",
    ),
)

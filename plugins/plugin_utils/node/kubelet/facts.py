"""The facts about the kubelet that every check may use."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

from ....module_utils.host.api.kubeconfig_outline import KubeconfigOutline
from ....module_utils.host.systemd import Unit
from ....module_utils.node.kubelet import Kubelet, State
from ....module_utils.node.platforms import PLATFORMS
from ...logs.records import records
from ...logs.sources import of_text
from ..survey import Survey
from .config import Config, effective_config
from .distributions import Distribution, Server, Stated
from .kubeconfig import KubeconfigFacts, read_kubeconfig


class KubeletFacts(TypedDict):
    state: State | Literal["unjoined"]
    """`unjoined`: installed, and waiting for kubeadm to write its configuration."""
    platform: NotRequired[str]
    distribution: str | None
    """The platform, if it runs the kubelet under a unit of its own."""
    stated: Stated | None
    """Set under a distribution."""
    server: NotRequired[Server | None]
    """Set where the unit runs a control plane too, or only that."""
    unit: Unit
    rival_units: NotRequired[list[str]]
    """Others that may as well be the one that is meant."""
    other_units: NotRequired[list[str]]
    """Beside a server that has no kubelet: those in use that may run one."""
    log: list[str]
    has_surviving_pods: bool
    restart_pending: bool
    config: Config | None
    config_at_boot: Config | None
    kubeconfigs: dict[str, KubeconfigFacts]
    """By path, for each that a flag names."""


def kubelet_facts(probed: Kubelet) -> KubeletFacts:
    """Without what a distribution keeps in further files."""
    config = effective_config(probed["launch"]) if probed["launch"] else None
    is_unjoined = (
        config is not None
        and "kubelet" not in PLATFORMS[probed["platform"]].owns
        and probed["state"] != "running"
        and not config["has_joined"]
        and any(problem["kind"] == "missing" for problem in config["problems"])
    )
    return KubeletFacts(
        state="unjoined" if is_unjoined else probed["state"],
        platform=probed["platform"],
        distribution=None,
        stated=None,
        server=None,
        unit=probed["unit"],
        rival_units=probed["rival_units"],
        log=probed["log"],
        has_surviving_pods=probed["has_surviving_pods"],
        restart_pending=probed["restart_pending"],
        config=config,
        config_at_boot=effective_config(probed["launch_at_boot"]) if probed["launch_at_boot"] else None,
        kubeconfigs=_by_path(probed["kubeconfigs"]),
    )


def with_distribution(survey: Survey, probed: Kubelet, facts: KubeletFacts) -> KubeletFacts:
    platform, launch = PLATFORMS[probed["platform"]], probed["distribution_launch"]
    if not launch or not platform.layout:
        return facts
    own = Distribution(survey, platform, platform.layout, probed["unit"], launch)
    stated = own.stated()
    # A k0s controller, or a k3s server with --disable-agent, is no node.
    if not stated["runs_kubelet"]:
        return {**facts, "state": "absent", "server": own.server(), "other_units": probed.get("other_units", [])}
    return {
        **facts,
        "state": "crash_looping" if facts["state"] == "starting" and _ends_in_an_exit(own.log()) else facts["state"],
        "distribution": platform.name,
        "stated": stated,
        "server": own.server(),
        "log": [] if facts["state"] == "running" else own.log() or facts["log"],
        "config": own.config(),
        "kubeconfigs": _by_path(own.kubeconfigs()),
    }


def _ends_in_an_exit(log: list[str]) -> bool:
    """RKE2 outlives its kubelet, so systemd sees no exit."""
    return any(record.fatal for record in records(of_text("\n".join(log[-1:]))))


def _by_path(outlines: list[KubeconfigOutline]) -> dict[str, KubeconfigFacts]:
    return {outline["path"]: read_kubeconfig(outline) for outline in outlines}

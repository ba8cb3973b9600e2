"""Gathers the sections of the facts that every topic may use."""

from __future__ import annotations

from collections.abc import Callable

from ...module_utils.node.kubelet import Kubelet, probe_kubelet
from ...module_utils.node.network import Network, probe_network
from ...module_utils.node.runtime import probe_runtimes
from ...module_utils.node.system import probe_system
from ..model.errors import TimedOut, reason_for
from .gather_runtime import gather_runtime
from .kubelet.facts import KubeletFacts, kubelet_facts, with_distribution
from .node import SYSTEM, Facts, Node
from .survey import Pending, Survey


def gather_shared(survey: Survey, kubelet_wait: float = 0) -> Facts:
    """Raises Pending until the kubelet is known, as all else starts from it."""
    facts = Facts(sections={}, unknown={})
    node = Node(facts)
    kubelet = survey.pose(probe_kubelet, wait=kubelet_wait)
    runtimes = survey.pose(probe_runtimes)
    system = survey.pose(probe_system)
    try:
        facts["sections"]["kubelet"] = gather_kubelet(survey, kubelet.answer())
    except Pending:
        raise
    except Exception as error:
        note_unknown(facts, "kubelet", error, "the kubelet could not be inspected: ")
    add_section(facts, "system", system.answer)
    if node.unit_holds_datastore and node.has(SYSTEM):
        facts["sections"]["system"] = {**node.system, "is_control_plane": True}
    add_section(facts, "runtime", lambda: gather_runtime(survey, node, runtimes.answer()))
    add_section(facts, "network", lambda: _gather_network(survey, node))
    return facts


def gather_kubelet(survey: Survey, probed: Kubelet) -> KubeletFacts:
    return with_distribution(survey, probed, kubelet_facts(probed))


def add_section(facts: Facts, name: str, gather: Callable[[], object]) -> None:
    """One that is pending is left out, so that the questions of the next go into the same round."""
    try:
        facts["sections"][name] = gather()
    except Pending:
        pass
    except Exception as error:
        note_unknown(facts, name, error)


def note_unknown(facts: Facts, name: str, error: Exception, prefix: str = "") -> None:
    facts["unknown"][name] = prefix + reason_for(error)
    if isinstance(error, TimedOut):
        facts.setdefault("timed_out", []).append(name)


def _gather_network(survey: Survey, node: Node) -> Network:
    return survey.ask(probe_network, kubelet_root=node.root_dir, cni_directory=node.runtime["cni_directory"])

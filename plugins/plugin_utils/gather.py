"""Turns a node's raw answers into facts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ..module_utils.probes.capacity import probe_capacity
from ..module_utils.probes.cgroups import probe_cgroups
from ..module_utils.probes.conntrack import probe_conntrack
from ..module_utils.probes.kernel_modules import probe_kernel_modules
from ..module_utils.probes.kmsg import probe_kmsg
from ..module_utils.probes.kubelet import probe_kubelet
from ..module_utils.probes.network import Network, probe_network
from ..module_utils.probes.runtime import probe_runtimes
from ..module_utils.probes.swap import probe_swap
from ..module_utils.probes.system import probe_system
from .checks.kernel_needs import ALL_MODULES
from .checks.topics import TOPICS
from .errors import Undecidable, reason_for
from .kubelet.facts import kubelet_facts
from .node import Facts, Node
from .runtime.facts import gather_runtime
from .survey import Pending, Survey
from .topic import Topic


def gather_shared(survey: Survey, kubelet_wait: float = 0) -> Facts:
    """Gather the sections that every topic may use. The first round asks only what they start from."""
    facts = Facts(sections={}, unknown={})
    node = Node(facts)
    survey.maybe(probe_kubelet, wait=kubelet_wait)
    survey.maybe(probe_runtimes)
    survey.maybe(probe_system)
    try:
        facts["sections"]["kubelet"] = kubelet_facts(survey.ask(probe_kubelet, wait=kubelet_wait))
    except Pending:
        raise
    except Exception as error:
        facts["unknown"]["kubelet"] = f"the kubelet could not be inspected: {reason_for(error)}"
    _add(facts, "system", lambda: survey.ask(probe_system))
    _add(facts, "runtime", lambda: gather_runtime(survey, node))
    _add(facts, "network", lambda: _gather_network(survey, node))
    return facts


def gather_facts(survey: Survey, kubelet_wait: float = 0, further: Iterable[Topic[Any]] = ()) -> Facts:
    try:
        facts = gather_shared(survey, kubelet_wait)
    except Pending:
        _ask_early(survey)
        raise
    node = Node(facts)
    for topic in (*TOPICS, *further):
        try:
            if topic.applies(node):
                _add(facts, topic.name, partial(topic.gather, survey, node))
        except Undecidable as error:
            facts["unknown"][topic.name] = str(error)
    return facts


def _ask_early(survey: Survey) -> None:
    """These depend on nothing, and the first round has time for them while it waits for the kubelet's program."""
    survey.maybe(probe_swap)
    survey.maybe(probe_kernel_modules, names=ALL_MODULES)
    for probe in (probe_cgroups, probe_kmsg, probe_capacity, probe_conntrack):
        survey.maybe(probe)


def _add(facts: Facts, name: str, gather: Callable[[], object]) -> None:
    try:
        facts["sections"][name] = gather()
    except Exception as error:
        facts["unknown"][name] = reason_for(error)


def _gather_network(survey: Survey, node: Node) -> Network:
    return survey.ask(probe_network, kubelet_root=node.root_dir, cni_directory=node.runtime["cni_directory"])

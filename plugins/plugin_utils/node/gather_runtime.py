"""Finds the runtime that the kubelet uses, reads its configuration, and asks it how it is."""

from __future__ import annotations

import contextlib

from ...module_utils.node.cri import probe_endpoint
from ...module_utils.node.docker import probe_docker
from ...module_utils.node.runtime import Runtimes, is_dormant
from ..model.errors import Undecidable
from .endpoint import USUAL_SOCKETS, Endpoint, canonical, endpoint_of, own_runtime
from .node import Node
from .runtime.configured import configured
from .runtime.containerd import DEFAULT_CNI_BIN, DEFAULT_CNI_CONF, DEFAULT_ROOT
from .runtime.facts import RuntimeFacts
from .survey import Pending, Survey


def gather_runtime(survey: Survey, node: Node, runtimes: Runtimes) -> RuntimeFacts:
    endpoint = endpoint_of(node)
    name = None if endpoint.is_distribution else _name(survey, runtimes, endpoint)
    config = configured(survey, runtimes, name)
    address = endpoint.address or (_sockets(survey, runtimes)[name] if name else USUAL_SOCKETS["containerd"])
    facts = RuntimeFacts(
        name=name,
        endpoint=address,
        endpoint_source=endpoint.source,
        is_dockershim=endpoint.is_dockershim,
        socket=None,
        services=runtimes["services"],
        elsewhere={} if name or endpoint.is_distribution else _sockets(survey, runtimes),
        cri=None,
        docker=None,
        unasked=None,
        config=config,
        root=config["settings"]["root"] if config else DEFAULT_ROOT,
        cni_directory=config["settings"]["cni_directory"] if config else DEFAULT_CNI_CONF,
        cni_bin_directories=config["settings"]["cni_bin_directories"] if config else [DEFAULT_CNI_BIN],
        cgroup_driver=config["settings"]["cgroup_driver"] if config else None,
    )
    if endpoint.is_distribution and (own := own_runtime(node)):
        facts["root"], facts["cni_directory"] = own["root"], own["cni_directory"]
        facts["cni_bin_directories"] = own["cni_bin_directories"]
    if endpoint.is_dockershim:
        facts["cni_directory"] = node.flag("cni-conf-dir") or facts["cni_directory"]
        facts["cni_bin_directories"] = (node.flag("cni-bin-dir") or facts["cni_bin_directories"][0]).split(",")
    # No topic's questions rest on the runtime's answer, so they go into the same round.
    with contextlib.suppress(Pending):
        _ask_runtime(survey, facts, address)
    return facts


def _sockets(survey: Survey, runtimes: Runtimes) -> dict[str, str]:
    """Return where each installed runtime that speaks CRI is set to listen."""
    sockets = {name: path for name, path in USUAL_SOCKETS.items() if name in runtimes["services"] and name != "docker"}
    for name in ("crio", "containerd"):
        if config := configured(survey, runtimes, name):
            sockets[name] = canonical(config["settings"]["socket"])
    return sockets


def _name(survey: Survey, runtimes: Runtimes, endpoint: Endpoint) -> str | None:
    services = runtimes["services"]
    if endpoint.is_dockershim:
        return "docker" if "docker" in services else None
    installed = [name for name in USUAL_SOCKETS if name in services and name != "docker"]
    if endpoint.address is None:
        units = {name: services[name]["unit"] for name in installed}
        return max(units, key=lambda name: (bool(units[name]["pid"]), units[name]["enabled"]), default=None)
    for name, usual in USUAL_SOCKETS.items():
        if endpoint.address == usual:
            return name if name in installed else None
    return _owner_of_unusual(survey, runtimes, endpoint.address)


def _owner_of_unusual(survey: Survey, runtimes: Runtimes, address: str) -> str | None:
    owners = {path: name for name, path in _sockets(survey, runtimes).items()}
    if address in owners or not address.startswith("/"):
        return owners.get(address)
    answer = survey.pose(probe_endpoint, socket_path=address, invocation="").answer_or_none()
    if answer and answer["cri"]["state"] == "serving":
        return owners.get(canonical(answer["real_path"]))
    # A file that cannot be parsed may well be the one that named this socket.
    configs = {name: configured(survey, runtimes, name) for name in ("containerd", "crio")}
    return next((name for name, config in configs.items() if config and not config["is_whole"]), None)


def _ask_runtime(survey: Survey, facts: RuntimeFacts, address: str) -> None:
    name, services = facts["name"] or "", facts["services"]
    if not address.startswith("/"):
        facts["unasked"] = "the kubelet's runtime endpoint is not a Unix socket"
        return
    is_docker = facts["is_dockershim"] or address == USUAL_SOCKETS["docker"]
    if not is_docker and not is_dormant(services.get(name)):
        facts["socket"] = address
    # cri-dockerd passes a call on to Docker, and would wake it.
    may_call = facts["socket"] and not (name == "cri-dockerd" and is_dormant(services.get("docker")))
    invocation = services[name]["unit"]["invocation"] if name else ""
    endpoint = survey.pose(probe_endpoint, socket_path=address, invocation=invocation) if may_call else None
    try:
        if facts["is_dockershim"] and not is_dormant(services.get("docker")):
            facts["docker"] = survey.ask(probe_docker, socket_path=address)
        elif name == "cri-dockerd" and "docker" in services and not is_dormant(services["docker"]):
            facts["docker"] = survey.pose(probe_docker, socket_path=USUAL_SOCKETS["docker"]).answer_or_none()
        if endpoint:
            answer = endpoint.answer()
            facts["cri"] = answer["cri"]
            if answer["log"]:
                facts["services"] = {**services, name: {**services[name], "log": answer["log"]}}
    except Undecidable as error:
        facts["unasked"] = f"{address}: {error}"

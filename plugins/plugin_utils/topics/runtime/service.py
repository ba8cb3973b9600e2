"""Does a runtime answer where the kubelet looks for one, and will it after a reboot?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.node.kubelet import LONGEST_START_SECONDS
from ....module_utils.node.runtime import Service, is_dormant
from ...model.command import on_node
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, Installer, automatic, by_hand, moments
from ...node.check import Check, UnderKubespray, no_facts
from ...node.endpoint import USUAL_SOCKETS, canonical
from ...node.fixers import enabling
from ...node.kubelet.versions import DOCKERSHIM_REMOVED
from ...node.node import KUBELET, Node
from ...node.runtime.facts import RuntimeFacts, configured_by, is_serving, runs_with_its_files
from .config import file_findings, is_own_runtime
from .remedies import restart_fix
from .rules import API_MISMATCH, CONFIG_INVALID, CRI_DISABLED, DRIVER_MISMATCH, NOT_RUNNING

_ALWAYS = moments(now=True, next_boot=True)


def check(_: None, node: Node) -> Iterator[Finding]:
    runtime, name = node.runtime, node.runtime["name"]
    if runtime["unasked"]:
        raise Undecidable(runtime["unasked"])
    if not is_own_runtime(node):
        yield from _of_distribution(node)
    elif _lacks_endpoint(node):
        fix = Fix(f"Add --container-runtime-endpoint=unix://{runtime['endpoint']} to the kubelet's flags.")
        summary = "the kubelet names no runtime endpoint, and this release has no default"
        yield Finding(NOT_RUNNING, "blocker", summary, (), fix, _ALWAYS, stops_start=True, subject="no endpoint")
    elif name is None:
        yield from _without_unit(node)
    elif moved := _moved_socket(runtime, name):
        yield moved
    else:
        for needed in dict.fromkeys((configured_by(runtime), name)):
            if needed in runtime["services"]:
                yield from _of_service(node, needed)


def _of_distribution(node: Node) -> Iterator[Finding]:
    """Unless it has a unit of its own, it is up only while the distribution is."""
    fault, layout = _fault(node.runtime, ""), node.kube_platform.layout
    own_unit = layout.runtime_unit if layout else None
    is_due = node.kubelet_is_running or (own_unit and node.kubelet["state"] in ("starting", "crash_looping", "failed"))
    if fault and is_due:
        unit = own_unit or node.kubelet["unit"]["name"]
        fix = by_hand(
            f"Read the log of {unit}, which runs it, and restart that.",
            on_node("journalctl --no-pager -n 50 -u {}", unit),
        )
        summary = f"the runtime of {node.kube_platform.title} {fault}"
        yield Finding(NOT_RUNNING, "blocker", summary, [str(node.runtime["endpoint"])], fix)


def _lacks_endpoint(node: Node) -> bool:
    if not node.has(KUBELET) or not node.config or node.config["problems"] or not node.has_kubelet:
        return False
    is_remote = node.has_reached(DOCKERSHIM_REMOVED) and not node.runtime["is_dockershim"]
    return is_remote and not node.setting("containerRuntimeEndpoint")


def _without_unit(node: Node) -> Iterator[Finding]:
    runtime = node.runtime
    address, fault = runtime["endpoint"], _fault(runtime, "")
    evidence = [f"the endpoint comes from {runtime['endpoint_source']}"] if runtime["endpoint_source"] else []
    if runtime["cri"] and runtime["cri"]["state"] == "no_cri":
        return
    if is_serving(runtime) and not fault:
        summary = f"the runtime at {address} has no unit of the usual name, so its next start is not judged"
        yield Finding(NOT_RUNNING, "info", summary, evidence, Fix("Make sure that it starts at boot."), ("next_boot",))
    elif runtime["cri"] and runtime["cri"]["state"] != "down":
        yield Finding(NOT_RUNNING, "blocker", f"the runtime at {address} {fault}", evidence, Fix("Restart it."))
    elif not node.has_kubelet:
        yield Finding(
            NOT_RUNNING, "info", "no container runtime is installed yet", (), Fix("The installer brings one.")
        )
    elif not runtime["endpoint_source"]:
        raise Undecidable("the kubelet's runtime endpoint cannot be read, and no usual runtime is installed")
    elif runtime["elsewhere"] and not runtime["is_dockershim"]:
        name, socket = next(iter(runtime["elsewhere"].items()))
        yield _wrong_socket(runtime, name, socket)
    else:
        wanted = "Docker" if runtime["is_dockershim"] else "a CRI runtime"
        summary = f"the kubelet needs {wanted} at {address}, and none is installed"
        yield Finding(
            NOT_RUNNING, "blocker", summary, evidence, Fix("Install one; that is the installer's job."), _ALWAYS
        )


def _moved_socket(runtime: RuntimeFacts, name: str) -> Finding | None:
    config = runtime["config"]
    if not config or not config["is_whole"] or name != configured_by(runtime):
        return None
    socket = canonical(config["settings"]["socket"])
    if runtime["endpoint"] != USUAL_SOCKETS[name] or socket == runtime["endpoint"]:
        return None
    finding = _wrong_socket(runtime, name, socket)
    if not is_serving(runtime):
        return finding
    return None if runs_with_its_files(runtime) else replace(finding, severity="warning", when=("next_boot",))


def _wrong_socket(runtime: RuntimeFacts, name: str, socket: str) -> Finding:
    summary = f"the kubelet looks for its runtime at {runtime['endpoint']}, but {name} is set to listen on {socket}"
    fix = Fix(f"Set the kubelet's container runtime endpoint to unix://{socket}, and restart it.")
    return Finding(
        NOT_RUNNING, "blocker", summary, [f"the endpoint comes from {runtime['endpoint_source']}"], fix, _ALWAYS
    )


def _of_service(node: Node, name: str) -> Iterator[Finding]:
    runtime, service = node.runtime, node.runtime["services"][name]
    unit, at_boot = service["unit"], _starts_at_boot(node, name)
    evidence = [f"{unit['name']}: {unit['active_state']} ({unit['sub_state']}), restarted {unit['restarts']} times"]
    evidence += [f"{name}: {line}" for line in service["log"]]
    fault = _unit_fault(runtime, service) or _fault(runtime, name)
    is_young = unit["pid"] and not unit["restarts"] and (unit["age"] or 0) < LONGEST_START_SECONDS
    if fault and is_young and unit["active_state"] == "activating":
        yield Finding(
            NOT_RUNNING, "unknown", f"{unit['name']} is still starting", evidence, Fix("Audit again in a minute.")
        )
    elif fault:
        evidence += [] if at_boot else [f"{unit['name']} is not enabled at boot"]
        when = moments(now=True, next_boot=not at_boot)
        yield Finding(NOT_RUNNING, "blocker", f"{unit['name']} {fault}", evidence, _revival(node, name), when)
    elif not at_boot:
        fix = automatic(f"Enable {unit['name']}.", enabling(unit))
        summary = f"{unit['name']} is {'masked' if unit['masked'] else 'not enabled'}, and will not start at boot"
        yield Finding(NOT_RUNNING, "warning", summary, (), fix, ("next_boot",))
    elif service["restart_pending"] and is_serving(runtime) and not any(file_findings(node)):
        evidence = ["its files were edited by a run that did not restart it"]
        yield Finding(NOT_RUNNING, "warning", f"{name} runs with outdated settings", evidence, restart_fix(node, name))


def _unit_fault(runtime: RuntimeFacts, service: Service) -> str | None:
    unit = service["unit"]
    if unit["active_state"] in ("active", "reloading") or is_serving(runtime):
        return None
    if unit["masked"]:
        return "is masked"
    if unit["active_state"] == "failed":
        return "has failed"
    if unit["active_state"] == "activating":
        return "is crash-looping" if unit["restarts"] or unit["result"] != "success" else "is stuck starting"
    # The kubelet's first call will start it.
    return None if is_dormant(service) else "is not running"


def _fault(runtime: RuntimeFacts, name: str) -> str | None:
    """Say what the call to this service showed to be wrong."""
    if name == "docker":
        error = runtime["docker"] and runtime["docker"]["error"]
        return f"does not answer ({error})" if error else None
    cri = runtime["cri"]
    if cri is None or cri["state"] == "no_cri":
        return None
    if cri["state"] != "serving":
        return f"{'hangs' if cri['state'] == 'hung' else 'does not answer'} ({cri['error']})"
    ready = cri["conditions"].get("RuntimeReady")
    return f"says that it is not ready ({ready['message']})" if ready and not ready["ok"] else None


def _revival(node: Node, name: str) -> Fix:
    """A runtime whose files are broken cannot be started until they are repaired, and that repair starts it."""
    unit = node.runtime["services"][name]["unit"]
    broken = max(file_findings(node), key=lambda finding: finding.blocks_now, default=None)
    if broken is None or name != configured_by(node.runtime):
        return restart_fix(node, name)
    if not broken.fix.remedies:
        return Fix(f"Repair its configuration first; then start {unit['name']}.")
    start = restart_fix(node, name, start_only=True).remedies if not unit["enabled"] else ()
    text = "The repair of its configuration starts it."
    return replace(automatic(text, *broken.fix.remedies, *start), borrowed_from=broken.rule)


def _starts_at_boot(node: Node, name: str) -> bool:
    services = node.runtime["services"]
    service, unit = services[name], services[name]["unit"]
    starters = [other["unit"] for other in services.values()]
    starters += [node.kubelet["unit"]] if node.has(KUBELET) else []
    is_pulled_in = any(starter["enabled"] and starter["name"] in unit["wanted_by"] for starter in starters)
    is_woken = service["socket_enabled"] or (
        name == "docker" and "cri-docker.service" in unit["wanted_by"] and _starts_at_boot(node, "cri-dockerd")
    )
    return not unit["masked"] and (unit["enabled"] or is_pulled_in or is_woken)


def _under_kubespray(finding: Finding, node: Node) -> Installer | None:
    """It installs the runtime, writes its files anew, and starts it."""
    is_masked = any(service["unit"]["masked"] for service in node.runtime["services"].values())
    return None if is_masked or finding.from_log else "fixes"


CHECK = Check("runtime_service", (NOT_RUNNING,), no_facts, check)
KUBESPRAY = UnderKubespray((CONFIG_INVALID, CRI_DISABLED, NOT_RUNNING, API_MISMATCH, DRIVER_MISMATCH), _under_kubespray)

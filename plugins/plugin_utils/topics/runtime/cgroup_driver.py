"""Do the kubelet and the runtime use the same cgroup driver, as they run and as their files have it?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....module_utils.node.pod_cgroups import PodCgroups, probe_pod_cgroups
from ...model.errors import Undecidable
from ...model.findings import Finding, Fix, automatic, moments
from ...node.cgroup_driver import takes_driver_from_cri
from ...node.check import Check
from ...node.fixers import kubelet_edit, kubelet_restart
from ...node.node import Node
from ...node.runtime.facts import configured_by, is_serving, runs_with_its_files
from ...node.survey import Survey
from ..kubelet import rules as kubelet
from .config import file_findings, is_own_runtime
from .remedies import containerd_fix, restart_fix
from .rules import DRIVER_MISMATCH


class Drivers(NamedTuple):
    kubelet: str
    runtime: str

    @property
    def differ(self) -> bool:
        return self.kubelet != self.runtime


def gather(survey: Survey, node: Node) -> PodCgroups:
    return survey.ask(probe_pod_cgroups)


def check(cgroups: PodCgroups, node: Node) -> Iterator[Finding]:
    runtime, config = node.runtime, node.runtime["config"]
    running = _running_driver(node)
    if running is None:
        # A runtime such as Kata has no driver to compare, and one that is broken has a finding of its own.
        is_unread = is_own_runtime(node) and not (config and config["is_whole"])
        if runtime["unasked"] or (is_serving(runtime) and is_unread):
            raise Undecidable(runtime["unasked"] or "the runtime does not tell its cgroup driver")
        return
    configured = runtime["cgroup_driver"] or running
    own, source = node.sourced_setting("cgroupDriver")
    from_cri = takes_driver_from_cri(node)
    now = Drivers(_observed_driver(cgroups, node) or (running if from_cri else own), running)
    later = Drivers(configured if from_cri else own, configured)
    if not now.differ and not later.differ:
        return
    name, shown = configured_by(runtime) or "the runtime", now if now.differ else later
    summary = f"the kubelet uses the cgroup driver {shown.kubelet}, and {name} {shown.runtime}"
    evidence = [f"kubelet: {later.kubelet}, from {'the runtime' if from_cri else source}"]
    evidence += [f"{name}: {configured}, from {config['settings']['cgroup_driver_source']}"] if config else []
    evidence += [f"as they run: kubelet {now.kubelet}, {name} {now.runtime}"] if now != later else []
    fix, when = _fix(node, cgroups, now, later), moments(now.differ, later.differ)
    if runtime["is_dockershim"] and (own != running or later.differ):
        when = moments(own != running, later.differ)
        yield Finding(DRIVER_MISMATCH, "blocker", summary, evidence, fix, when, stops_start=True)
    elif not now.differ:
        summary = f"from their next start, {summary}"
        yield Finding(
            DRIVER_MISMATCH, "warning", summary, evidence, fix, when, bars_restart=True, subject="cgroupDriver"
        )
    elif now.runtime == "systemd":
        yield Finding(DRIVER_MISMATCH, "blocker", f"no pod starts: {summary}", evidence, fix, when)
    elif cgroups["is_v2"]:
        yield Finding(DRIVER_MISMATCH, "blocker", f"pods are killed again and again: {summary}", evidence, fix, when)
    else:
        yield Finding(
            DRIVER_MISMATCH, "warning", f"containers run outside their pods' limits: {summary}", evidence, fix, when
        )


def _running_driver(node: Node) -> str | None:
    """Return the runtime's driver now or, if it is down, once it is started."""
    runtime = node.runtime
    told = runtime["cri"]["running_driver"] if runtime["cri"] else None
    told = told or (runtime["docker"]["cgroup_driver"] if runtime["docker"] else None)
    return told or (runtime["cgroup_driver"] if not is_serving(runtime) or runs_with_its_files(runtime) else None)


def _observed_driver(cgroups: PodCgroups, node: Node) -> str | None:
    """A running kubelet may predate its files. It has made a tree, so a lone tree is its own."""
    has_usual_tree = node.setting("cgroupRoot") in (None, "", "/") and node.setting("cgroupsPerQOS") is not False
    is_telling = node.kubelet_is_running and has_usual_tree and len(cgroups["trees"]) == 1 and not node.future_version
    return next(iter(cgroups["trees"])) if is_telling else None


def _fix(node: Node, cgroups: PodCgroups, now: Drivers, later: Drivers) -> Fix:
    name = configured_by(node.runtime)
    if not later.differ:
        if now.runtime != later.runtime:
            is_broken = any(file_findings(node))
            return Fix(f"Repair {name}'s configuration, and restart it.") if is_broken else restart_fix(node, name)
        return automatic("Restart the kubelet, whose files are right.", kubelet_restart(node))
    wanted = _safer_driver(node, cgroups, now)
    if later.runtime == wanted:
        remedy = kubelet_edit(kubelet.SET_SETTINGS, node, settings={"cgroupDriver": wanted})
        text = f"Set the kubelet's cgroupDriver to {wanted}."
        return automatic(text, remedy, in_kubespray=f"set kubelet_cgroup_driver to {wanted}")
    if name != "containerd":
        return Fix(f"Set {name}'s cgroup driver back to {wanted}, or drain the node and change both sides.")
    text = f"Set SystemdCgroup = {str(wanted == 'systemd').lower()} for the default runtime, and restart containerd."
    if now.differ and now.runtime == "cgroupfs" and not cgroups["is_v2"] and is_serving(node.runtime):
        return Fix(f"Drain the node, since its pods work as they are. {text}")
    return containerd_fix(node, text, cgroup_driver=wanted)


def _safer_driver(node: Node, cgroups: PodCgroups, now: Drivers) -> str:
    """Keep the driver under which pods run. With none, take systemd, so that the node has one cgroup manager."""
    if not now.differ or node.runtime["name"] != "containerd":
        return now.runtime
    in_use = [driver for driver, is_populated in cgroups["trees"].items() if is_populated]
    return in_use[0] if len(in_use) == 1 else "systemd"


def _applies(node: Node) -> bool:
    """A distribution that states no driver gives its kubelet the runtime's."""
    is_stated = node.config is not None and "cgroupDriver" in node.config["origins"]
    return node.has_kubelet and (is_stated or not node.distribution)


CHECK = Check("cgroup_driver", (DRIVER_MISMATCH,), gather, check, applies=_applies)

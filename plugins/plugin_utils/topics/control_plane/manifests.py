"""Are the static pods' manifests whole?"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from ....module_utils.node.files import RawFile, content_of
from ....module_utils.topics.control_plane.files import probe_cluster_files
from ...model.command import Command, on_controller, on_node
from ...model.findings import Finding, Fix, by_hand
from ...node.check import Check
from ...node.credentials.locations import path_setting
from ...node.credentials.x509 import Certificate, parse_certificate
from ...node.node import Node
from ...node.survey import Survey
from ..certificates.rules import EXPIRED
from .certificates import check_certificates
from .facts import FAILURES, PARTS, ClusterFacts, Manifest
from .rules import MANIFEST_INVALID

# kubeadm writes each of these along with that part's manifest.
_SIGNS = {
    "kube-apiserver": "apiserver.crt",
    "kube-controller-manager": "controller-manager.conf",
    "kube-scheduler": "scheduler.conf",
}


def gather(survey: Survey, node: Node) -> ClusterFacts:
    files = survey.ask(probe_cluster_files, manifests=path_setting(node, "staticPodPath") or "")
    parsed = {path: [parse_certificate(pem, path) for pem in pems] for path, pems in files["certificates"].items()}
    return ClusterFacts(
        clock=files["clock"],
        manifests=[_manifest(file) for file in files["manifests"]],
        certificates={path: _deciding(each) for path, each in parsed.items() if each},
        in_use=files["in_use"],
        written_at=files["written_at"],
        keyless=files["keyless"],
    )


def _deciding(certificates: list[Certificate]) -> Certificate:
    first = certificates[0]
    return max(certificates, key=lambda each: each["not_after"]) if first["subject"] == first["issuer"] else first


def _manifest(file: RawFile) -> Manifest:
    """An error names its line and never quotes it: a manifest may hold a password."""
    manifest = Manifest(path=file["path"], pod=None, containers=[], problem=None)
    try:
        # The kubelet's parser is a port of libyaml, which takes tabs that PyYAML's own refuses.
        pod: Any = next(yaml.load_all(content_of(file) or b"", yaml.CSafeLoader), None)
        containers = pod["spec"]["containers"]
        manifest["pod"], manifest["containers"] = (
            str(pod["metadata"]["name"]),
            [str(each["name"]) for each in containers],
        )
        if (pod.get("apiVersion"), pod.get("kind")) != ("v1", "Pod") or not all(
            each.get("image") for each in containers
        ):
            manifest["problem"] = "it is no v1 Pod with an image for each container"
        elif any(not isinstance(word, str) for each in containers for word in each.get("command") or ()):
            manifest["problem"] = "a word of its command is no string"
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        manifest["problem"] = f"it is not YAML{f', at line {mark.line + 1}' if mark else ''}"
    except (AttributeError, KeyError, TypeError):
        manifest["problem"] = "it is no Pod with a name and containers"
    return manifest


def check(facts: ClusterFacts, node: Node) -> Iterator[Finding]:
    yield from _of_manifests(facts, node)
    # Files that an earlier cluster left behind serve nobody.
    if any(part in manifest["containers"] for manifest in facts["manifests"] for part in PARTS):
        yield from check_certificates(facts, node)


def _of_manifests(facts: ClusterFacts, node: Node) -> Iterator[Finding]:
    by_pod: dict[str, list[str]] = {}
    for manifest in facts["manifests"]:
        path, part = manifest["path"], os.path.basename(manifest["path"]).removesuffix(".yaml")
        if manifest["problem"]:
            fix = Fix(f"Correct it{f', or write it again with `{_phase(part)}`' if part in PARTS else ''}.")
            fix = replace(fix, commands=_rewrite(part) if part in PARTS[1:] else ())
            summary = f"the kubelet drops the static pod {path}: {manifest['problem']}"
            if part in PARTS:
                yield Finding(MANIFEST_INVALID, "blocker", summary, (), fix, subject=path, explains=FAILURES)
            else:
                yield Finding(MANIFEST_INVALID, "warning", summary, (), fix, subject=path)
        elif manifest["pod"]:
            by_pod.setdefault(manifest["pod"], []).append(path)
    for pod, paths in by_pod.items():
        if len(paths) > 1:
            summary = f"{len(paths)} files define the static pod {pod}, so an edit of one may not count"
            yield Finding(
                MANIFEST_INVALID,
                "warning",
                summary,
                paths,
                by_hand("Move the copies out of that folder.", on_node("ls -l {}", os.path.dirname(paths[0]))),
            )
    names = [os.path.basename(manifest["path"]) for manifest in facts["manifests"]]
    present = {part for part in PARTS if any(name.startswith(part) for name in names) or part in by_pod}
    for part, sign in _SIGNS.items() if present & _SIGNS.keys() else ():
        if part not in present and any(os.path.basename(path) == sign for path in facts["certificates"]):
            summary = f"{path_setting(node, 'staticPodPath')} has no manifest of {part}"
            fix = by_hand(f"Put it back, or write it again with `{_phase(part)}`.", *_rewrite(part))
            yield Finding(MANIFEST_INVALID, "blocker", summary, (), fix, subject=part, explains=FAILURES)


def _rewrite(part: str) -> tuple[Command, ...]:
    """The API server's own needs the file that the cluster was made with, since nothing answers without it."""
    if part == "kube-apiserver":
        return ()
    settings = "kubectl -n kube-system get configmap kubeadm-config -o jsonpath={{.data.ClusterConfiguration}}"
    copy = on_controller(
        f'file=$(mktemp) && {settings} > "$file" && {{ansible}} -m copy -a "src=$file dest=/run/kubeadm.yaml"'
    )
    return copy, on_node("kubeadm init phase control-plane {} --config /run/kubeadm.yaml", part.removeprefix("kube-"))


def _phase(part: str) -> str:
    phase = "etcd local" if part == "etcd" else f"control-plane {part.removeprefix('kube-')}"
    return f"kubeadm init phase {phase} --config CLUSTER_CONFIGURATION"


def has_static_pods(node: Node) -> bool:
    is_own = node.system["is_control_plane"] and node.has_kubelet and node.config is not None and not node.after_boot
    is_readable = is_own and not node.kube_platform.has_operators and not (node.config and node.config["problems"])
    return is_readable and bool(path_setting(node, "staticPodPath"))


CHECK = Check("cluster_files", (MANIFEST_INVALID, EXPIRED), gather, check, applies=has_static_pods)

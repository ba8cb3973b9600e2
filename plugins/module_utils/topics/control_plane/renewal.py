"""Has kubeadm renew the control plane's certificates, and restarts the static pods that have the old ones."""

from __future__ import annotations

import os
import re
import time
from functools import partial

from ...change.change import Change
from ...change.undo_log import Step
from ...host import grpc, systemd
from ...host.errors import NodeError
from ...host.host import Host
from ...node.cri import call_any
from ...node.pods import RUNNING, is_vital, sandboxes, stop_container
from ...node.system import CONTROL_PLANE_PODS
from ..certificates import openssl
from ..certificates.kubelet import ADMIN
from ..certificates.originals import put_back_on_failure
from .files import ClusterFiles, authority_of, probe_cluster_files
from .probe import probe_control_plane

RESTART_POD = Step("static_pod")


def ensure_renewed(change: Change, days: int, restart: list[str], manifests: str, socket: str, timeout: int) -> None:
    host, files = change.host, probe_cluster_files(change.host, manifests)
    own = {path: pems[0].encode() for path, pems in files["certificates"].items() if pems and authority_of(path)}
    due = [path for path, pem in own.items() if not openssl.lasts(host, pem, days)]
    if due and (refusal := _refusal(host, files, days)):
        change.leave(refusal)
        return
    if due:
        # kubeadm tries the cluster's settings first, and waits long for an API server that is down.
        is_up = all(openssl.lasts(host, own[path], 0) for path in due) and not _problem(host, "kube-apiserver")
        _renew(change, list(own), _folder(files), ADMIN if is_up else os.devnull)
    has_kubelet = systemd.unit(host, "kubelet.service")["active_state"] == "active"
    for name in (name for name in CONTROL_PLANE_PODS if name in restart):
        container, named = _running(host, socket, name), host.read(f"{manifests}/{name}.yaml") or ""
        times = [os.stat(host.path(path)).st_mtime for path in own if f"/{os.path.basename(path)}" in named]
        if container and (due or any(grpc.number(container, 7) / 1e9 < each < time.time() for each in times)):
            if has_kubelet:
                change.act(
                    f"restart {name}", RESTART_POD, {}, partial(_restart, change, socket, name, container, timeout)
                )
            else:
                change.leave(f"{name} runs on with its old certificate: no kubelet would start it again")


def _folder(files: ClusterFiles) -> str:
    return next(os.path.dirname(path) for path in files["certificates"] if path.endswith("/apiserver.crt"))


def _refusal(host: Host, files: ClusterFiles, days: int) -> str | None:
    if not host.which("kubeadm") or not any(path.endswith("/apiserver.crt") for path in files["certificates"]):
        return "kubeadm is not installed, or did not make these certificates"
    if files["keyless"]:
        return f"the key of {files['keyless'][0]} is not on this node: renew them where that CA is kept"
    authorities = {f"{_folder(files)}/{name}" for name in map(authority_of, files["certificates"]) if name}
    ending = sorted(path for path in authorities if not openssl.lasts(host, host.read_bytes(path) or b"", days))
    return f"the CA {ending[0]} is absent or about to end, by this node's clock" if ending else None


def _renew(change: Change, certificates: list[str], folder: str, kubeconfig: str) -> None:
    host = change.host
    paths = [each for path in certificates for each in (path, re.sub(r"\.crt$", ".key", path)) if host.exists(each)]
    paths = list(dict.fromkeys(paths))
    argv = ["kubeadm", "certs", "renew", "all", f"--cert-dir={folder}", f"--kubeconfig={kubeconfig}"]
    with put_back_on_failure(change, paths):
        change.let_write(paths, f"renew {len(certificates)} certificates with kubeadm", lambda: host.output(argv, 180))


def _running(host: Host, socket: str, name: str) -> grpc.Message | None:
    pods = {grpc.text(pod, 1): grpc.child(pod, 2) for pod in sandboxes(host, socket)}
    for each in grpc.children(call_any(host, socket, "ListContainers"), 1):
        is_named = grpc.number(each, 6) == RUNNING and grpc.text(grpc.child(each, 3), 1) == name
        if is_named and is_vital(name, pods.get(grpc.text(each, 2), {})):
            return each
    return None


def _restart(change: Change, socket: str, name: str, container: grpc.Message, timeout: int) -> None:
    """The manifest stays in place, so that the kubelet brings the pod back even if this run dies."""
    host, deadline, was_well = change.host, time.monotonic() + timeout, not _problem(change.host, name)
    stop_container(host, socket, container)
    while problem := _problem(host, name) if _running(host, socket, name) else "it has not started":
        if time.monotonic() > deadline:
            if was_well:
                raise NodeError(f"{name} is not back after {timeout} s: {problem}")
            # It may wait for an etcd quorum, which takes the next control plane's renewal.
            change.note(f"{name} does not serve yet: {problem}")
            return
        time.sleep(2)


def _problem(host: Host, name: str) -> str | None:
    found = probe_control_plane(host)
    return {"etcd": found["etcd"]["problem"], "kube-apiserver": found["apiserver"]["problem"]}.get(name)

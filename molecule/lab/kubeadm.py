"""A cluster that the real kubeadm builds: the VM is its control plane, and an LXC guest its worker."""

import json
import re
import subprocess
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from . import programs, vm
from .access import VM_HOST
from .errors import LabError
from .guests import start_bridge, start_worker
from .machine import Machine
from .paths import CACHE, INVENTORY, PACKAGE

CONTROL_PLANE, WORKER = VM_HOST, "lxc-node"
KUBECONFIG = CACHE / "kubeadm-admin.conf"
_PROGRAMS = ("kubeadm-1.34", "kube-apiserver", "controllers", "kube-proxy", "etcd", "coredns", "registry")
_SCRIPTS = PACKAGE / "scripts/kubeadm"


def reset() -> None:
    """Leave the cluster running and healthy, and KUBECONFIG leading to it."""
    vm.reset(setups=(_IMAGES, _CLUSTER))
    connect()
    wait_for("the kubelets' heartbeats", _have_reported)


def worker_inventory(folder: Path) -> Path:
    inventory = folder / "worker.ini"
    inventory.write_text(INVENTORY.read_text().replace(CONTROL_PLANE, WORKER, 1))
    return inventory


def whole_inventory(folder: Path) -> Path:
    inventory = folder / "cluster.ini"
    inventory.write_text(f"{WORKER} kubeready_control_plane={CONTROL_PLANE}\n{INVENTORY.read_text()}")
    return inventory


def kubectl(*words: str, given: object = None) -> subprocess.CompletedProcess[str]:
    command = [str(programs.on_controller("kubectl")), f"--kubeconfig={KUBECONFIG}", "--request-timeout=20s", *words]
    return subprocess.run(command, input=json.dumps(given), capture_output=True, text=True, check=False)


def must(*words: str, given: object = None) -> str:
    done = kubectl(*words, given=given)
    if done.returncode:
        raise LabError(f"kubectl {' '.join(words)}: {done.stderr}")
    return done.stdout


def get(*words: str) -> Any:
    return json.loads(must("get", *words, "--output=json"))


def wait_for(what: str, holds: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise LabError(f"waited {seconds} s in vain for {what}")
        time.sleep(1)


def connect(on_node: str = "/etc/kubernetes/admin.conf", copy: Path = KUBECONFIG) -> None:
    """Copy a kubeconfig of the VM's, so that it leads from here to the VM's API server."""
    copy.write_text(re.sub(r"[\d.]+:6443", f"127.0.0.1:{vm.forward(6443)}", Machine().sh(f"cat {on_node}")))


def _load_images() -> None:
    server = Machine()
    server.sh("systemctl stop kubelet; modprobe -a veth nf_conntrack nf_tables")
    for program in _PROGRAMS:
        vm.install(program)
    server.run_script("kubeadm/build-images.sh")
    start_bridge(server)
    start_worker(server, WORKER)
    server.sh(f"cp /srv/images/kube-proxy.tar /srv/{WORKER}/srv; rm -r /srv/images")
    Machine(WORKER).sh("ctr -n k8s.io images import /srv/kube-proxy.tar; rm /srv/kube-proxy.tar")


def _form() -> None:
    server, worker = Machine(), Machine(WORKER)
    for number, machine in enumerate((server, worker)):
        machine.run_script("kubeadm/prepare-node.sh", f"10.244.{number}.0/24")
    server.run_script("kubeadm/start-registry.sh")
    join = server.run_script("kubeadm/init.sh").splitlines()[-1]
    connect()
    # The CoreDNS of the lab is older than kubeadm's Corefile.
    corefile = ".:53 {\n errors\n health\n ready\n kubernetes cluster.local\n forward . /etc/resolv.conf\n loop\n}\n"
    must("-n=kube-system", "patch", "configmap/coredns", "--patch", json.dumps({"data": {"Corefile": corefile}}))
    must("-n=kube-system", "scale", "deployment/coredns", "--replicas=1")
    must("-n=kube-system", "delete", "pods", "--selector=k8s-app=kube-dns", "--wait=false")
    worker.sh(f"{join} --skip-phases=preflight")
    wait_for("the cluster's own pods", _has_settled, 400)
    # In a kubelet's first 90 seconds, an audit holds its symptoms back.
    worker.wait_until("(($(ps -o etimes= -C kubelet) > 90))")


def _have_reported() -> bool:
    """The snapshot's leases are as old as the snapshot."""
    listed = kubectl("get", "leases", "-n=kube-node-lease", "--output=jsonpath={.items[*].spec.renewTime}").stdout
    return [time.time() - datetime.fromisoformat(each).timestamp() < 15 for each in listed.split()] == [True, True]


def _has_settled() -> bool:
    pods = get("pods", "--all-namespaces")["items"]
    ready = [pod for pod in pods if [each["ready"] for each in pod["status"].get("containerStatuses", [])] == [True]]
    # Four static pods, kube-proxy twice, and CoreDNS.
    return len(ready) == len(pods) == 7


def _texts(*names: str) -> list[str]:
    return [(_SCRIPTS / name).read_text() for name in names]


_IMAGES = vm.Setup(
    "images", lambda: [*_texts("build-images.sh"), *(repr(programs.PROGRAMS[name]) for name in _PROGRAMS)], _load_images
)
# Its certificates last a year.
_CLUSTER = vm.Setup(
    "kubeadm", lambda: [time.strftime("%Y-%m"), *_texts("prepare-node.sh", "start-registry.sh", "init.sh")], _form
)

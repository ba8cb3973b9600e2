"""The lab's node: healthy, then burdened."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lab import kubeadm, vm
from lab.lock import vm_lock
from lab.machine import Machine
from lab.paths import INVENTORY

from .timing import AUDIT, HERE, MITOGEN, PING, Play, Row, at_most, medians

_READY = "1 host: 1 ready"
_AUDIT = Play(AUDIT, INVENTORY, _READY)
# An idle control plane takes more than one of the two emulated CPUs. A real worker shares none with it.
_GIVE_WAY_TO_WORKER = f"""
kill -STOP $(systemctl show --value -p MainPID kubelet) $(pidof kube-controller-manager kube-scheduler)
echo 1000 > /sys/fs/cgroup/lxc.payload.{kubeadm.WORKER}/cpu.weight
"""


@contextmanager
def _healthy_node() -> Iterator[Machine]:
    with vm.running(), vm_lock():
        vm.reset()
        # A real node compiles each module anew.
        Machine().sh("rm /etc/python3.11/sitecustomize.py")
        yield Machine()


def measure_healthy(rounds: int) -> Iterator[Row]:
    plays = {
        "ping": Play(PING, INVENTORY),
        "audit": _AUDIT,
        "remediate": Play("kubeready.node.remediate", INVENTORY, _READY),
        "stock": Play(str(HERE / "stock.yml"), INVENTORY),
    }
    with _healthy_node():
        # The first run opens the connection, and keeps containerd's last good copy.
        plays["remediate"].seconds()
        taken = medians(plays, rounds)
    yield at_most("`audit` of a healthy node, beside `ping`", taken["audit"], taken["ping"], 2)
    ours, stock = taken["remediate"], taken["stock"]
    measured = f"{ours:.1f} s beside {stock:.1f} s: {stock / ours:.1f}x faster"
    yield Row("`remediate` of that node, beside stock modules", measured, "at least 8x faster", stock >= 8 * ours)


def measure_mitogen(rounds: int) -> Iterator[Row]:
    """Mitogen pays for its start once, and gains on each further module run."""
    plays = {
        "`audit` of a healthy node": _AUDIT,
        "Three audits of it in one play": Play(str(HERE / "three_audits.yml"), INVENTORY),
    }
    with _healthy_node():
        _AUDIT.seconds()
        for work, play in plays.items():
            taken = medians({"plain": play, "mitogen": replace(play, settings=MITOGEN)}, rounds)
            yield at_most(f"{work} under Mitogen, beside without", taken["mitogen"], taken["plain"], 1)


def measure_joined(rounds: int) -> Iterator[Row]:
    """The worker of the kubeadm cluster."""
    with vm.running(), vm_lock(), tempfile.TemporaryDirectory() as folder:
        kubeadm.reset()
        Machine(kubeadm.WORKER).sh("rm /etc/python3.11/sitecustomize.py")
        inventory = kubeadm.worker_inventory(Path(folder))
        plays = {"ping": Play(PING, inventory), "audit": Play(AUDIT, inventory, _READY)}
        plays["audit"].seconds()
        shared = medians(plays, rounds)
        Machine().sh(_GIVE_WAY_TO_WORKER)
        taken = medians(plays, rounds)
    yield at_most("`audit` of a joined node, beside `ping`", taken["audit"], taken["ping"], 2.5)
    yield at_most("The same, while a control plane competes for its CPUs", shared["audit"], shared["ping"], 2.5)


def measure_burdened(rounds: int) -> Iterator[Row]:
    with _healthy_node() as node:
        _AUDIT.seconds()
        healthy = medians({"audit": _AUDIT}, rounds)["audit"]
        node.sh((HERE / "burden.sh").read_text(), timeout=1800)
        burdened = medians({"audit": _AUDIT}, rounds)["audit"]
    work = "`audit` with 1 GB of journal, 250 pod folders and 5,000 mounts, beside the healthy node"
    yield at_most(work, burdened, healthy, 1.5)

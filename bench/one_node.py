"""The lab's node: healthy, then burdened."""

from collections.abc import Iterator

from lab import vm
from lab.lock import vm_lock
from lab.machine import Machine
from lab.paths import INVENTORY

from .timing import AUDIT, HERE, PING, Play, Row, at_most, medians

_READY = "1 host: 1 ready"


def measure(rounds: int) -> Iterator[Row]:
    plays = {
        "ping": Play(PING, INVENTORY),
        "audit": Play(AUDIT, INVENTORY, _READY),
        "remediate": Play("kubeready.node.remediate", INVENTORY, _READY),
        "stock": Play(str(HERE / "stock.yml"), INVENTORY),
    }
    with vm.running(), vm_lock():
        vm.reset()
        node = Machine()
        # A real node compiles each module anew.
        node.sh("rm /etc/python3.11/sitecustomize.py")
        # The first run opens the connection, and keeps containerd's last good copy.
        plays["remediate"].seconds()
        healthy = medians(plays, rounds)
        yield at_most("`audit` of a healthy node, beside `ping`", healthy["audit"], healthy["ping"], 3)
        ours, stock = healthy["remediate"], healthy["stock"]
        yield Row(
            "`remediate` of that node, beside stock modules",
            f"{ours:.1f} s beside {stock:.1f} s: {stock / ours:.1f}x faster",
            "at least 8x faster",
            stock >= 8 * ours,
        )
        node.sh((HERE / "burden.sh").read_text(), timeout=1800)
        burdened = medians({"audit": plays["audit"]}, rounds)["audit"]
        work = "`audit` with 1 GB of journal, 250 pod folders and 5,000 mounts, beside the healthy node"
        yield at_most(work, burdened, healthy["audit"], 1.5)

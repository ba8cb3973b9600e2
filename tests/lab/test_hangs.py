"""An audit ends whatever hangs, and calls no such node ready."""

import pytest
from harness import Node
from harness.faults import swap_file
from joined import VOID, join

# A FUSE mount whose server never answers. Its folder is made at the last moment, or the kubelet would clear it away.
HANG = """
modprobe fuse
systemd-run python3 -ISc "import ctypes, os, signal
options = b'fd=%d,rootmode=40000,user_id=0,group_id=0' % os.open('/dev/fuse', os.O_RDWR)
mount = ctypes.CDLL(None).mount
os.makedirs('{point}', exist_ok=True); mount(b'hung', b'{point}', b'fuse', 0, options); signal.pause()"
until grep -q ' fuse hung ' /proc/self/mountinfo; do ((SECONDS < 20)); sleep 0.3; done
[[ $(timeout -s KILL 2 stat {point}; echo $?) = 137 ]]
"""
VOLUME = "/var/lib/kubelet/pods/0a1b2c3d-0000-4000-8000-000000000000/volumes/kubernetes.io~csi/data/mount"


@pytest.mark.parametrize(
    ("inject", "status", "finding_id"),
    [
        (HANG.format(point=VOLUME), "ready", None),
        (HANG.format(point="/var/lib/kubelet/pods"), "unknown", "audit.timed_out"),
        ("systemctl kill --kill-whom=main --signal=STOP containerd", "blocked", "runtime.not_running"),
        (f"{VOID}{join('https://10.99.0.2:6443')}systemctl restart kubelet", "blocked", "apiserver.unreachable"),
    ],
    ids=["a-volume", "the-pods-folder", "containerd", "the-api-server"],
)
def test_an_audit_ends(node: Node, inject, status, finding_id) -> None:
    node.sh(inject)
    assert node.kubelet_outcome().up
    run = node.playbook("kubeready.node.audit", "-vvv")
    # Each module run has one deadline, and a question that hung is not put again.
    assert run.output.count("Using module file") <= 2
    assert run.status == status
    assert finding_id is None or finding_id in run.ids("unknown" if status == "unknown" else "blocker")


def test_a_starved_node_still_gets_its_cause(node: Node) -> None:
    node.sh(swap_file() + "swapon /swap.img")
    assert node.restart_kubelet().state == "exited"
    node.sh("for _ in $(seq 12); do setsid sh -c 'while :; do :; done' > /dev/null 2>&1 & done")
    run = node.audit()
    assert run.cause == "swap.active"
    assert run.ids("unknown") <= {"audit.timed_out"}

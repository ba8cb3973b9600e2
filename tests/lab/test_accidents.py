"""After each accident every file is whole, and the next run completes the work."""

import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Node
from harness.faults import CONTAINERD_CONFIG, CRI_OFF, swap_file
from harness.saboteur import INTERPRETER, KILL, sabotage
from lab.machine import close_connections

SWAP_IN_FSTAB = f"""
{swap_file()}
echo '/swap.img none swap sw 0 0' >> /etc/fstab
cp /etc/fstab /root/old; sed 's/ sw / sw,noauto /' /root/old > /root/new
"""
WRITE_STEPS = r"kubeready~|^os\.ch|^os\.mkdir.*/var/lib/kubeready"
FSTAB_RENAME = r"^os\.rename.*'/etc/fstab'"


def fstab(node: Node) -> str:
    return node.sh("for state in old new; do ! cmp -s /etc/fstab /root/$state || echo $state; done").strip()


def boots_and_runs_pods(node: Node) -> None:
    node.reboot()
    assert fstab(node) == "new"
    node.start_pod()


def test_a_module_killed_at_each_step_of_a_write(node: Node) -> None:
    node.sh(SWAP_IN_FSTAB)
    playbook = node.scratch / "swap.yml"
    task = {"kubeready.node.swap": {"swapoff": False}}
    playbook.write_text(json.dumps([{"hosts": node.name, "gather_facts": False, "tasks": [task]}]))
    first = node.playbook(playbook, **sabotage(node, WRITE_STEPS, KILL))
    assert "the fix was killed before it ended" in first.output
    node.sh("cp /root/payload /root/swap.py")

    for number in itertools.count(1):
        sabotage(node, WRITE_STEPS, KILL, number)
        answer = node.sh(f"cp /root/old /etc/fstab; rm -rf /var/lib/kubeready; {INTERPRETER} < /root/swap.py || true")
        assert fstab(node) == ("old" if "was killed" in answer else "new"), number
        node.sh("python3 < /root/swap.py; cmp /etc/fstab /root/new")
        assert node.sh("find /etc -name '*kubeready~'") == "", number
        if "was killed" not in answer:
            break
    assert number > 12
    boots_and_runs_pods(node)


@pytest.mark.parametrize(
    ("unit", "fault"),
    [("containerd", CRI_OFF), ("kubelet", "echo resolvConf: /gone >> /var/lib/kubelet/config.yaml")],
    ids=["containerd", "kubelet"],
)
def test_a_restart_that_was_missed_is_made_up(node: Node, unit, fault) -> None:
    started = f"systemctl show {unit} -p InvocationID"
    node.sh(fault)
    if unit == "kubelet":
        assert node.restart_kubelet().up
    before = node.sh(started)
    killed = node.remediate(["restart"], **sabotage(node, f"'reset-failed', '{unit}", KILL))
    assert (killed.exit_code, "was killed" in killed.output, node.sh(started)) == (2, True, before)
    assert node.audit().ids() != set()

    run = node.remediate(["restart"])
    assert (run.exit_code, run.status, node.sh(started) != before) == (0, "ready", True)
    node.start_pod()


def test_a_restart_outlives_its_ssh_connection(node: Node) -> None:
    node.sh(CRI_OFF)
    cut = "pkill -KILL -P $(systemctl show ssh --value -p MainPID); sleep 3"
    run = node.remediate(**sabotage(node, "'restart', 'containerd", cut))
    assert (run.exit_code, "lost during the fix" in run.output) == (2, True)
    close_connections()
    node.wait_until("flock -n /run/kubeready.lock true")
    node.start_pod()
    again = node.remediate()
    assert (again.exit_code, again.changed) == (0, 0)


def test_a_power_cut_after_a_write(node: Node) -> None:
    node.sh(f"{SWAP_IN_FSTAB}\nswapon --all; sync")
    boot = node.boot_id()
    cut = node.remediate(**sabotage(node, r"^subprocess.*'(daemon-reload|/swap.img)'", "echo b > /proc/sysrq-trigger"))
    assert cut.exit_code == 2
    close_connections()
    node.wait_for_boot(boot)
    assert fstab(node) == "new"
    node.start_pod()
    assert node.remediate().status == "ready"
    assert (node.playbook("kubeready.node.rollback").exit_code, fstab(node)) == (0, "old")


def test_a_full_disk_is_named_and_no_file_suffers(node: Node) -> None:
    node.sh(SWAP_IN_FSTAB)
    node.sh("systemctl stop systemd-journald{,.socket,-dev-log.socket}; rm -rf /root/.ansible")
    node.sh("for size in 1G 64M 4M 256K 4K; do while fallocate -l $size $(mktemp /root/fill.XXXXXX); do :; done; done")
    for pipelining in (True, False):
        assert node.audit(ansible_pipelining=pipelining).finding("storage.low")["severity"] == "blocker"
    run = node.remediate()
    assert (run.exit_code, "No space left on device" in run.output, fstab(node)) == (2, True, "old")

    node.sh("rm /root/fill.*")
    assert node.remediate().changed == 1
    boots_and_runs_pods(node)


def test_a_file_that_is_locked_or_changes_meanwhile_is_left(node: Node) -> None:
    node.sh(SWAP_IN_FSTAB)
    for lock, unlock, reason in [
        ("mount --bind -o ro /etc /etc", "umount /etc", "read-only filesystem"),
        ("chattr +i /etc/fstab", "chattr -i /etc/fstab", "is immutable"),
    ]:
        node.sh(lock)
        for check in (True, False):
            run = node.remediate(check=check)
            assert (run.exit_code, reason in run.output, fstab(node)) == (2, True, "old")
        node.sh(unlock)

    edit = "for file in /etc/fstab /root/old /root/new; do echo '# theirs' >> $file; done"
    run = node.remediate(**sabotage(node, r"^open.*\.fstab\.kubeready~", edit))
    assert (run.exit_code, "changed by someone else meanwhile" in run.output, fstab(node)) == (2, True, "old")
    assert (node.remediate().exit_code, fstab(node)) == (0, "new")

    node.sh(CRI_OFF)
    run = node.remediate(**sabotage(node, "kubeready.lock", f"echo '# theirs' >> {CONTAINERD_CONFIG}"))
    assert (run.exit_code, "changed by someone else meanwhile" in run.output) == (2, True)
    assert node.remediate().exit_code == 0
    node.sh(f"grep theirs {CONTAINERD_CONFIG}")
    boots_and_runs_pods(node)


def test_of_two_runs_at_once_the_second_is_turned_away(node: Node) -> None:
    node.sh(SWAP_IN_FSTAB)
    held = sabotage(node, FSTAB_RENAME, "touch /run/held; while [ -e /run/held ]; do sleep 1; done")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(node.remediate, **held)
        try:
            node.wait_until("test -e /run/held")
            second = node.remediate()
        finally:
            node.sh("rm -f /run/held")
    assert (second.exit_code, second.changed, "another run is changing this node" in second.output) == (2, 0, True)
    assert (first.result().exit_code, fstab(node)) == (0, "new")

"""`rollback` on one node, and on a hypervisor. The scenario `cluster` has the roll and the drain."""

import pytest
from harness import Node
from harness.faults import FIVE_FAULTS
from harness.guests import Hypervisor
from lab.machine import close_connections

PLAYBOOK = "kubeready.node.rollback"
FILES = r"""
find /etc /var/lib/lxc /var/lib/kubelet/config.yaml -xdev -printf '%p %y %m %U:%G %l\n' | sort
find /etc /var/lib/lxc /var/lib/kubelet/config.yaml -xdev -type f -exec md5sum {} + | sort
"""
SETTINGS = "/var/lib/lxc/lxc-node/config"
LIVE = "sysctl -n net.ipv4.ip_forward; tail -n +2 /proc/swaps | cut -d' ' -f1"


def test_five_fixes_are_undone_and_the_node_keeps_working(node: Node) -> None:
    for script in FIVE_FAULTS:
        node.sh(script)
    node.sh("systemctl disable kubelet; systemctl restart kubelet")
    broken = node.sh(FILES)
    repaired = node.remediate()
    assert repaired.status == "ready"
    fixed = node.sh(FILES)

    wrong = node.playbook(PLAYBOOK, kubeready_run_id="nope")
    assert (wrong.exit_code, repaired.report["remediation"]["run_id"] in wrong.output) == (2, True)
    plan = node.playbook(PLAYBOOK, "--check", "--diff")
    assert "swapon /swap.img [live; LACKS CONSENT: restart]" in plan.output
    assert (plan.exit_code, node.sh(FILES)) == (0, fixed)

    node.sh("cp /etc/fstab /root/fstab; echo '# mine' >> /etc/fstab")
    refused = node.playbook(PLAYBOOK)
    assert (refused.exit_code, "/etc/fstab was changed by someone since" in refused.output) == (2, True)
    assert "# mine" in node.sh("cat /etc/fstab")

    node.sh("cp /root/fstab /etc/fstab")
    files_only = node.playbook(PLAYBOOK)
    assert (files_only.exit_code, node.sh(FILES)) == (0, broken)
    assert node.sh(LIVE).split() == ["1"]
    for text in ("br_netfilter stays loaded", "kubeready_allow=restart", "containerd.service runs on"):
        assert text in files_only.output
    node.start_pod()

    whole = node.playbook(PLAYBOOK, kubeready_allow="restart")
    assert (whole.exit_code, whole.cause) == (0, "sysctl.network")
    assert node.sh(LIVE).split() == ["0", "/swap.img"]
    again = node.playbook(PLAYBOOK, kubeready_allow="restart")
    assert (again.exit_code, again.changed, "is undone already" in again.output) == (0, 0, True)

    assert node.remediate(["restart"]).status == "ready"
    node.start_pod()


@pytest.mark.parametrize("manager", ["lxc", "lxd"])
def test_a_hypervisor_is_rolled_back_for_its_guest(node: Node, manager) -> None:
    hypervisor = Hypervisor(node, manager)
    hypervisor.prepare(lxcfs=manager == "lxd")
    guest = hypervisor.define("lxc-node")
    hypervisor.start_guests()
    settings = "lxc config show lxc-node | grep -v volatile" if manager == "lxd" else ""
    state = f"{FILES}\n{LIVE}; sysctl kernel.panic\n{settings}"
    before = node.sh(state)
    prepared = guest.playbook("kubeready.node.container_host", kubeready_allow="host_swap")
    assert (prepared.changed, manager == "lxc" and "swap.active" in prepared.ids()) == (1, False)
    close_connections()
    assert node.sh(state) != before

    run = guest.playbook(PLAYBOOK, kubeready_allow="host_swap")
    assert (run.exit_code, node.sh(state)) == (0, before)
    assert "the module ip_vs stays loaded" in run.output
    assert manager == "lxd" or "swap.active" in run.ids()


def test_a_guest_that_cannot_be_audited_after_its_hypervisor_went_back_fails_the_run(node: Node) -> None:
    hypervisor = Hypervisor(node)
    hypervisor.prepare(lxcfs=False)
    guest = hypervisor.define("lxc-node")
    hypervisor.start_guests()
    guest.playbook("kubeready.node.container_host")
    assert node.succeeds(f"grep kmsg {SETTINGS}")
    sabotage = f"while grep -q kmsg {SETTINGS}; do sleep 0.2; done; lxc-attach lxc-node -- rm /usr/bin/python3"
    node.sh(f"systemd-run sh -c '{sabotage}'")

    run = guest.playbook(PLAYBOOK)
    assert (run.exit_code, run.cause, node.succeeds(f"grep kmsg {SETTINGS}")) == (2, "python.missing", False)

"""/dev/kmsg. No device is made here: the lab tests mknod, and /dev/null stands in for 1:11."""

import os

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.topics.kmsg import device_trial
from ansible_collections.kubeready.node.plugins.module_utils.topics.kmsg import probe as kmsg
from ansible_collections.kubeready.node.plugins.module_utils.topics.kmsg.fix import ensure_kmsg
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.kmsg.check import CHECK
from support.kernel import applied, as_container, enable, judged, link, node_facts, outline

STOCK_UNIT = "systemd-tmpfiles-setup-dev.service"


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    monkeypatch.setattr(kmsg, "DEVICE", os.makedev(1, 3))
    monkeypatch.setattr(device_trial, "would_open", lambda device: True)


def guest_with_device(host, made_before_init):
    system = as_container(host)
    link(host, "/dev/kmsg", "/dev/null")
    started = host.stat("/dev/kmsg", follow=False).st_ctime + (1 if made_before_init else -1)
    os.utime(host.path("/run/systemd/container"), (started, started))
    return node_facts(system=system)


def test_missing_is_fatal_from_1_15(host):
    assert outline(judged(host, CHECK)) == [("blocker", "now", "node")]
    assert outline(judged(host, CHECK, node_facts(version="1.14.3"))) == [("warning", "now", "node")]


def test_unreadable(host, monkeypatch):
    link(host, "/dev/kmsg", "/dev/null")
    monkeypatch.setattr(kmsg, "open_error", lambda host, path: "operation not permitted")
    (finding,) = judged(host, CHECK, node_facts(system={"container": "lxc"}))
    assert (finding.id, finding.fix.where) == ("kmsg.unreadable", "host")
    assert judged(host, CHECK, node_facts(system={"is_root": False})) == []


def test_wrong_device_is_a_warning(host):
    host.put("/dev/kmsg", "from a shell redirect")
    (finding,) = judged(host, CHECK)
    assert (finding.id, finding.severity, finding.fix.where) == ("kmsg.wrong_device", "warning", "node")


def test_host_that_denies_the_device(host, monkeypatch):
    monkeypatch.setattr(device_trial, "would_open", lambda device: False)
    (finding,) = judged(host, CHECK, node_facts(system=as_container(host)))
    assert finding.fix.where == "host"
    assert "c 1:11" in finding.fix.text
    result = applied(host, ensure_kmsg)
    assert result["left"]
    assert not result["changed"]


def test_gate_helps_only_in_a_user_namespace(host):
    gate = {"featureGates": {"KubeletInUserNamespace": True}}
    assert judged(host, CHECK, node_facts(**gate))
    assert judged(host, CHECK, node_facts(system={"user_namespace": True}))
    assert judged(host, CHECK, node_facts(system={"user_namespace": True}, **gate)) == []


def test_device_from_the_container_manager_lasts(host):
    assert judged(host, CHECK, guest_with_device(host, made_before_init=True)) == []
    assert not applied(host, ensure_kmsg)["changed"]


@pytest.mark.parametrize("condition", ["", "ConditionCapability=CAP_SYS_MODULE\n"])
def test_device_made_by_hand_is_persisted(host, condition):
    facts = guest_with_device(host, made_before_init=False)
    enable(host, STOCK_UNIT, "sysinit.target.wants", f"[Unit]\n{condition}")
    host.put("/run/systemd/system/.keep")
    host.programs["systemd-tmpfiles"] = ""
    assert outline(judged(host, CHECK, facts)) == [("warning", "next_boot", "node")]
    applied(host, ensure_kmsg)
    assert host.exists("/etc/systemd/system/kubeready-kmsg.service") == bool(condition)
    assert judged(host, CHECK, facts) == []
    assert not applied(host, ensure_kmsg)["changed"]


@pytest.mark.parametrize(("target", "spins"), [("console", True), ("console.log", False)])
def test_journald_is_said_to_spin_only_on_the_console(host, target, spins):
    host.put(f"/dev/{target}")
    os.symlink(target, host.path("/dev/kmsg"))
    (finding,) = judged(host, CHECK)
    assert (finding.id, "journald may spin" in finding.summary) == ("kmsg.wrong_device", spins)


def test_link_to_the_console_at_boot_is_outranked(host):
    link(host, "/dev/kmsg", "/dev/null")
    enable(host, STOCK_UNIT, "sysinit.target.wants")
    host.put("/etc/tmpfiles.d/kmsg.conf", "L+ /dev/kmsg - - - - /dev/console\n")
    (finding,) = judged(host, CHECK)
    assert (finding.id, finding.when) == ("kmsg.wrong_device", ("next_boot",))
    applied(host, ensure_kmsg)
    assert judged(host, CHECK) == []

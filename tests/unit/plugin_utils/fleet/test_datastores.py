"""A distribution's server holds the datastore in the unit that runs its kubelet."""

from functools import partial

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.collected import Collected
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.control_planes import ailment, possible_peers
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.roll import Roll
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.run_store import RunStore
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import unreachable_entry
from support.joined_node import CA
from support.pki import kubeconfig
from support.platforms import DISTRIBUTIONS

every_distribution = pytest.mark.parametrize("name", DISTRIBUTIONS)
ADMIN = {
    "k3s": "/var/lib/rancher/k3s/server/cred/admin.kubeconfig",
    "rke2": "/var/lib/rancher/rke2/server/cred/admin.kubeconfig",
    "k0s": "/var/lib/k0s/pki/admin.conf",
    "microk8s": "/var/snap/microk8s/current/credentials/client.config",
}


def ailment_of(site):
    return site.session().ask(partial(ailment, groups=[], run_id="run"))


def bare_controller(platform, name):
    site = platform(name)
    site.serve("--disable-agent" if name == "k3s" else "--enable-worker=false")
    site.host.put("/proc/net/unix")
    site.listen(ADMIN[name])
    return site


@every_distribution
def test_the_role_comes_from_the_unit_whatever_its_data_dir(platform, name):
    site = platform(name)
    assert not site.node().system["is_control_plane"]
    site.serve("--data-dir=/data")
    assert site.node().system["is_control_plane"]


@every_distribution
def test_a_worker_is_restarted_without_consent(platform, name):
    site = platform(name)
    site.kill_kubelet()
    site.remediate(allow=())
    assert site.fixes == [("service", site.site.unit)]


@every_distribution
def test_a_server_is_restarted_only_with_consent_and_healthy_peers(platform, name):
    site = platform(name)
    site.serve()
    site.kill_kubelet()
    assert site.remediate((), {"b": None}).left["kubelet.not_running"] == ["needs consent: kubeready_allow=restart"]
    assert "b (etcd: down)" in site.remediate(["restart"], {"b": "etcd: down", "c": None}).errors[0]
    assert "only the playbook remediate" in site.remediate(["restart"], peers=None).errors[0]
    assert site.fixes == []
    site.remediate(["restart"], {"b": None})
    assert site.fixes == [("service", site.site.unit)]


def test_members_that_the_run_does_not_know_cannot_be_asked(platform):
    site = platform("rke2")
    site.serve()
    site.kill_kubelet()
    remotes = ("0A02000A", "0B02000A", "0B02000A", "0C02000A")
    site.host.put("/proc/net/tcp", "".join(f"0: 0A02000A:9C40 {remote}:094C 01 0:0\n" for remote in remotes))
    assert "talks to 2 other hosts, and this run knows 1" in site.remediate(["restart"], {"b": None}).errors[0]
    assert site.fixes == []
    site.remediate(["restart"], {"b": None, "c": None})
    assert site.fixes == [("service", "rke2-server.service")]


@every_distribution
def test_a_dead_member_stops_a_restart(platform, name):
    site = platform(name)
    site.serve()
    site.kill_kubelet()
    assert "c could not be audited" in site.remediate(["restart"], {"b": None}, unseen=["c"]).errors[0]
    site.host.put("/proc/net/tcp", f"0: 0A02000A:9C40 0B02000A:{19001 if name == 'microk8s' else 2380:04X} 01 0:0\n")
    assert "2 members, an even number" in site.remediate(["restart"], {"b": None}).errors[0]
    assert site.fixes == []


def test_a_lost_host_may_be_a_server_unless_a_group_names_them(tmp_path):
    roll = Roll(RunStore(tmp_path))
    roll.begin([1], {"listed": ["kube_control_plane"]})
    roll.count_as_control_plane("a")
    Collected(roll.store).add("b", {"status": "ready", "passed": ["swap.active"]}, None)
    Collected(roll.store).add("c", unreachable_entry("off"), None)
    assert (possible_peers(roll, "a"), possible_peers(roll, "listed")) == (["c"], [])


def test_a_server_that_is_down_is_started_on_the_same_terms(platform):
    site = platform("k3s")
    site.serve()
    site.stop()
    site.remediate((), {"b": None})
    site.remediate(["restart"], {"b": "unreachable"})
    assert site.fixes == []


def test_a_runtime_whose_restart_takes_a_server_along_needs_consent(platform):
    site = platform("k3s")
    site.serve("--container-runtime-endpoint=/run/containerd/containerd.sock")
    site.install("containerd.service", "/usr/bin/containerd", RequiredBy="k3s.service")
    cause = site.cause()
    assert (cause.id, cause.fix.needs) == ("runtime.not_running", ("restart",))


@every_distribution
def test_a_peer_is_judged_at_its_own_port(platform, name):
    site = platform(name)
    site.serve()
    assert ailment_of(site) == f"API server: nothing listens on port {16443 if name == 'microk8s' else 6443}"
    site.listen(ADMIN[name])
    assert ailment_of(site) is None


def test_a_peer_whose_etcd_is_gone_ails(platform):
    site = platform("rke2")
    site.serve()
    site.listen(ADMIN["rke2"])
    site.host.put("/var/lib/rancher/rke2/server/db/etcd/member/wal/0.wal")
    assert ailment_of(site) == "etcd: nothing listens on port 2379"


@pytest.mark.parametrize("name", ["k0s", "k3s"])
def test_a_controller_without_a_kubelet_needs_nothing_that_a_kubelet_does(platform, name):
    site = bare_controller(platform, name)
    site.swap_on()
    site.host.put("/proc/sys/net/ipv4/ip_forward", "0\n")
    record = site.remediate(peers={})
    assert (record.before.findings, site.fixes, ailment_of(site)) == ([], [], None)
    assert site.node().system["is_control_plane"]


def test_a_controller_that_does_not_serve_is_not_ready(platform):
    site = bare_controller(platform, "k0s")
    site.listen(ADMIN["k0s"], status=500)
    assert site.cause().id == "control_plane.down"
    site.stop()
    assert (site.remediate(peers={}).before.cause, site.fixes) == ("control_plane.down", [])


def admit_only_the_admin(site, status):
    port = site.servers.api(lambda head: status if "Bearer s3cret" in head else 401)
    site.host.put(ADMIN[site.name], kubeconfig(f"https://127.0.0.1:{port}", CA, {"token": "s3cret"}))
    site.host.put("/proc/net/tcp", f"sl\n0: 0100007F:{port:04X} 00000000:0000 0A 0:0 0:0 0 0 0 99\n")


@every_distribution
@pytest.mark.parametrize(("status", "verdict"), [(200, "ready"), (500, "blocked"), (401, "unknown")])
def test_a_server_that_turns_strangers_away_is_asked_as_its_admin(platform, name, status, verdict):
    site = platform(name)
    site.serve()
    admit_only_the_admin(site, status)
    assert (site.verdict().status, ailment_of(site) is None) == (verdict, status == 200)
    assert "s3cret" not in str(site.node().facts)


def test_an_open_port_does_not_vouch_for_etcd(platform):
    site = bare_controller(platform, "k0s")
    site.listen(ADMIN["k0s"], status=401)
    site.host.put("/var/lib/k0s/etcd/member/wal/0.wal")
    site.host.put(
        "/proc/net/tcp", site.host.read("/proc/net/tcp") + "1: 0100007F:094B 00000000:0000 0A 0:0 0:0 0 0 0 9\n"
    )
    assert site.verdict().status == "unknown"
    assert "health is not known" in ailment_of(site)


@pytest.mark.parametrize(("name", "other"), [("k3s", "kubelet.service"), ("k0s", "k0sworker.service")])
def test_a_kubelet_beside_a_controller_is_not_passed_over(platform, name, other):
    site = bare_controller(platform, name)
    site.install(other, "/usr/bin/kubelet", ActiveState="activating", SubState="auto-restart", MainPID=0)
    assert [(each.severity, each.subject) for each in site.verdict().findings] == [("unknown", other)]
    site.stop(other, UnitFileState="disabled", SubState="dead")
    assert site.verdict().status == "ready"


AGENT, SERVER = "rke2-agent.service", "rke2-server.service"


@pytest.mark.parametrize(
    ("has_database", "last_run", "started"),
    [
        (False, None, AGENT),
        (False, AGENT, AGENT),
        (True, SERVER, SERVER),
        (True, None, SERVER),
        (True, AGENT, None),
        (False, SERVER, None),
    ],
)
def test_of_two_disabled_units_only_the_one_that_ran_is_started(platform, has_database, last_run, started):
    site = platform("rke2")
    site.stop(UnitFileState="disabled")
    if has_database:
        site.host.put("/var/lib/rancher/rke2/server/db/etcd/name")
    if last_run:
        site.journals = {AGENT: "1.0 a", SERVER: "1.0 a", last_run: "2.0 b"}
    site.remediate(peers={})
    assert site.fixes == ([("service", started)] if started else [])


def test_with_no_trace_at_all_nothing_is_started(platform):
    site = platform("rke2")
    site.stop(UnitFileState="disabled")
    (site.host.root / site.site.kubeconfig.lstrip("/")).unlink()
    fix = site.cause().fix
    assert not fix.remedies
    assert f"{AGENT}, {SERVER}" in fix.text


def test_a_disabled_agent_that_is_still_starting_is_the_unit(platform):
    site = platform("rke2")
    site.host.put("/var/lib/rancher/rke2/server/db/etcd/name")
    site.set(AGENT, ActiveState="activating", UnitFileState="disabled")
    assert site.node().kubelet["unit"]["name"] == AGENT


def test_microk8s_stop_is_not_undone(platform):
    site = platform("microk8s")
    site.stop(UnitFileState="disabled")
    site.kill_runtime()
    site.host.put("/var/snap/microk8s/current/var/lock/stopped.lock")
    cause = site.cause()
    assert (cause.summary.endswith("was stopped"), cause.fix.remedies) == (True, ())
    assert [command.template for command in cause.fix.commands] == ["microk8s start"]

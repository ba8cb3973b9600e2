from ansible_collections.kubeready.node.plugins.plugin_utils.report import causes
from ansible_collections.kubeready.node.plugins.plugin_utils.report.outlook import totals
from support.reports import entry_of, fleet, guest_entry


def lines_of(entries):
    return [line for _, lines in causes.blocks(entries) for line in lines]


def test_a_fleet_shows_each_cause_once_the_commonest_first():
    entries = fleet(healthy=489)
    lines = lines_of(entries)
    assert lines[0].startswith("6 guests on pve3: blocker modules.missing: ip_vs_wlc is not loaded")
    assert lines[1] == "    on lxc-1, lxc-2, lxc-3, lxc-4, lxc-5 and 1 more"
    assert lines[5].startswith("      ansible-playbook --become kubeready.node.container_host --limit NODE,pve3")
    assert lines[7].startswith("2 hosts: blocker swap.active")
    assert "1 host UNREACHABLE: node-4" in lines
    assert len(lines) < 60
    assert totals(entries) == "500 hosts: 8 blocked, 1 unknown, 1 unreachable, 490 ready"


def test_many_hypervisors_with_one_fault_stand_together():
    lines = lines_of({f"guest-{number}": guest_entry(f"pve{number // 2}") for number in range(20)})
    assert (len(lines), lines[0].partition(":")[0]) == (7, "20 guests on pve0, pve1, pve2, pve3, pve4 and 5 more")


def test_what_a_repair_did_is_grouped_with_failures_first():
    done = {"check_mode": False, "fixed": ["swap.active"], "left": {}, "notes": [], "errors": [], "withheld": None}
    entries = {f"node-{number}": {**entry_of("healthy"), "remediation": dict(done)} for number in range(12)}
    entries["node-11"]["remediation"].update(fixed=[], errors=["swap: /etc/fstab is immutable"])
    assert lines_of(entries)[1:] == [
        "    FAILED swap: /etc/fstab is immutable (1 host: node-11)",
        "    fixed swap.active (11 hosts: node-0, node-1, node-2, node-3, node-4 and 6 more)",
    ]

"""Which firewalls would cut off bridged machines, were their frames filtered."""

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host.bridges import harm_of_filtering
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed


@pytest.fixture(autouse=True)
def bridge(host):
    for path in ("class/net/br0/brif/eth0.7", "class/net/eth0.7/lower_eth0", "module/nf_tables/initstate"):
        host.put(f"/sys/{path}")
    host.programs["iptables"] = "-P INPUT DROP\n-P FORWARD ACCEPT\n"


def ruleset(table="inet filter", hook="forward", policy="accept", rule=""):
    closing = '\tchain closing {\n\t\tlog prefix "no: " drop\n\t}\n'
    base = f"\tchain base {{\n\t\ttype filter hook {hook} priority filter; policy {policy};\n\t\t{rule}\n\t}}\n"
    return f"table ip nat {{\n}}\ntable {table} {{\n{base}\n{closing}}}\n"


@pytest.mark.parametrize(
    ("rules", "is_harmful"),
    [
        (ruleset(policy="drop"), True),
        (ruleset("ip6 own", rule="counter packets 3 bytes 9 reject with icmpv6 admin-prohibited"), True),
        (ruleset(rule="jump closing"), True),
        (ruleset(rule="ct state invalid drop"), False),
        (ruleset(rule='iifname "wan" jump closing'), False),
        (ruleset(hook="input", policy="drop"), False),
        (ruleset("bridge filter", policy="drop"), False),
    ],
)
def test_nftables(host, rules, is_harmful):
    host.programs["nft"] = rules
    assert bool(harm_of_filtering(host)) == is_harmful


@pytest.mark.parametrize(
    ("program", "rules", "is_harmful"),
    [
        ("ip6tables", "-P FORWARD DROP", True),
        ("iptables-legacy", "-P FORWARD DROP", True),
        ("iptables", "-A FORWARD -j REJECT --reject-with icmp-host-prohibited", True),
        ("iptables", '-A FORWARD -m comment --comment "the rest" -j last\n-A last -j DROP', True),
        ("iptables", "-A FORWARD -j KUBE-FORWARD\n-A KUBE-FORWARD -m conntrack --ctstate INVALID -j DROP", False),
    ],
)
def test_iptables(host, program, rules, is_harmful):
    host.put("/sys/module/iptable_filter/initstate")
    host.programs[program] = f"-P FORWARD ACCEPT\n{rules}\n"
    assert bool(harm_of_filtering(host)) == is_harmful


@pytest.mark.parametrize(
    ("zone", "settings", "is_harmful"),
    [
        (Completed(2, "", "no zone"), "  target: default\n  forward: yes\n", True),
        ("public\n", "  target: default\n  forward: no\n", True),
        ("public\n", "  target: default\n  forward: yes\n", False),
        ("trusted\n", "  target: ACCEPT\n", False),
    ],
)
def test_firewalld(host, zone, settings, is_harmful):
    host.put("/run/systemd/system/.keep")
    host.programs["systemctl"] = "ActiveState=active\n"
    host.programs["nft"] = ruleset("inet firewalld", rule="reject with icmpx admin-prohibited")
    host.programs["firewall-cmd"] = lambda argv: zone if argv[1].endswith("=br0") else settings
    harm = "would cut off what is bridged on br0, as firewalld refuses forwarded packets"
    assert harm_of_filtering(host) == (harm if is_harmful else None)


def test_a_bridge_of_pods_needs_no_guard(host):
    host.programs["nft"] = ruleset(policy="drop")
    (host.root / "sys/class/net/eth0.7/lower_eth0").unlink()
    assert harm_of_filtering(host) is None
    assert host.ran == []

from ansible_collections.kubeready.node.plugins.plugin_utils.report.peers import with_differences
from support.nodes import saved_facts
from support.reports import entry_of, printed


def node(state, kernel="6.1.0-40", **settings):
    facts = saved_facts(state)
    facts["sections"]["system"].update(kernel=kernel)
    facts["sections"]["kubelet"]["config"]["settings"].update(settings)
    return facts


def differences(blocked, *ready):
    entries = {"odd": entry_of(blocked), **{f"peer-{number}": entry_of(each) for number, each in enumerate(ready)}}
    return {each["what"]: (each["here"], each["peers"]) for each in with_differences(entries)["odd"]["differences"]}


def test_versions_settings_sysctls_and_modules_stand_out():
    odd = node("five_faults", kernel="6.12.9", maxPods=250)
    odd["sections"]["kubelet"]["config"]["version"] = "1.34.1"
    found = differences(odd, node("healthy"), node("healthy"))
    assert found["system kernel"] == ("6.12.9", "6.1.0-40")
    assert found["version of the kubelet"] == ("1.34.1", "1.34.3")
    assert found["kubelet maxPods"] == ("250", "unset")
    assert found["sysctl net.ipv4.ip_forward"] == ("0", "1")
    assert found["module br_netfilter"] == ("not loaded", "in the kernel")


def test_a_value_that_works_on_a_peer_or_that_peers_do_not_share_is_no_difference():
    assert differences(node("swap_on", "6.2"), node("healthy"), node("healthy"), node("healthy", "6.2")) == {}
    assert differences(node("swap_on", "6.2"), node("healthy", "6.3"), node("healthy", "6.4")) == {}
    assert differences(node("swap_on", providerID="aws:///a"), node("healthy", providerID="aws:///b")) == {}


def test_a_duration_of_zero_is_no_setting():
    assert differences(node("swap_on"), node("healthy", syncFrequency="0s")) == {}


def test_what_could_not_be_read_is_no_difference():
    unread = node("swap_on")
    del unread["sections"]["kernel_modules"]
    assert differences(unread, node("healthy")) == {}


def test_a_control_plane_is_held_against_control_planes():
    entries = {"odd": entry_of(node("swap_on", "6.2")), "worker": entry_of(node("healthy"))}
    entries["odd"]["node"]["is_control_plane"] = True
    assert [each["peers"] for each in with_differences(entries)["odd"]["differences"]] == ["6.1.0-40"]
    entries["peer"] = entry_of(node("healthy", "6.3"))
    entries["peer"]["node"]["is_control_plane"] = True
    assert [each["peers"] for each in with_differences(entries)["odd"]["differences"]] == ["6.3"]


def test_a_fleet_shows_each_difference_once():
    entries = {f"ok-{number}": entry_of(node("healthy")) for number in range(10)}
    lines = printed({**entries, "a": entry_of(node("swap_on", "6.2")), "b": entry_of(node("swap_on", "6.2"))})
    assert "    system kernel: 6.2 here, 6.1.0-40 on 10 of 10 (2 hosts: a, b)" in lines

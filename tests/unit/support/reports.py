"""Reports made from the saved lab nodes."""

from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import judge
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node
from ansible_collections.kubeready.node.plugins.plugin_utils.report import overview
from ansible_collections.kubeready.node.plugins.plugin_utils.report.entry import audit_entry, unreachable_entry

from support.nodes import saved_facts

MARKUP = "</script><img src=x onerror=alert(1)> ]]> [a](http://b) **c** | `d` {{ 7 * 7 }} $data &amp; _e_"
WAIVER = {"reason": "CHG-1042: swap goes with the next image", "expires": "2999-01-31"}


def entry_of(facts, **intent):
    node = Node(saved_facts(facts) if isinstance(facts, str) else facts, Intent(**intent))
    return audit_entry(judge(node.facts, node.intent), node)


def guest_entry(hypervisor):
    facts = saved_facts()
    facts["sections"]["system"].update(container="lxc")
    table = {"size": 131072, "buckets": 32768, "is_writable": False, "cpus": 2, "per_core": None, "least": None}
    facts["sections"].update(confinement={"apparmor": "", "devices": []}, conntrack_table=table)
    for name, module in facts["sections"]["kernel_modules"]["modules"].items():
        module["state"] = "absent" if name == "ip_vs_wlc" else "loaded"
    return entry_of(facts, hypervisor=hypervisor, in_kubespray_groups=True)


def swapping_facts():
    facts = saved_facts()
    facts["sections"]["swap"] = saved_facts("swap_on")["sections"]["swap"]
    return facts


def timed_out_facts():
    names = list(saved_facts()["sections"])
    return {"sections": {}, "unknown": dict.fromkeys(names, "no answer within 12 s"), "timed_out": names}


def printed(entries):
    return [line for _, lines in overview.blocks(entries) for line in lines]


def fleet(healthy=3):
    unread = saved_facts()
    del unread["sections"]["storage"]
    unread["unknown"]["storage"] = "no answer within 12 s"
    return {
        **dict.fromkeys((f"node-{number}" for number in range(10, 10 + healthy)), entry_of("healthy")),
        **dict.fromkeys((f"lxc-{number}" for number in range(1, 7)), guest_entry("pve3")),
        "node-1": entry_of("five_faults"),
        "node-2": entry_of("swap_on"),
        "node-3": entry_of(unread),
        "node-4": unreachable_entry("Connection refused"),
        "node-5": entry_of(swapping_facts(), waivers={"swap.active": WAIVER}),
    }


def with_markup():
    entry = entry_of("swap_on")
    entry["findings"][0].update(summary=MARKUP, evidence=["- 1. x\x00", MARKUP])
    return {MARKUP: entry}

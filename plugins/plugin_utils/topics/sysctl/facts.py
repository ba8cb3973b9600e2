"""What the checks of kernel settings share: one question to the node, and how its answer reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ....module_utils.formats import garbled
from ....module_utils.formats.sysctl_conf import same_value
from ....module_utils.topics.sysctl.probe import Setting, Sysctl, probe_sysctl
from ...model.command import on_hypervisor
from ...model.findings import Finding, Fix, Installer
from ...model.rule import Rule
from ...node.survey import Survey

Sysctls = dict[str, Sysctl]

IPV4_FORWARDING = "net.ipv4.ip_forward"
IPV6_FORWARDING = "net.ipv6.conf.all.forwarding"
IPV4_BRIDGE = "net.bridge.bridge-nf-call-iptables"
IPV6_BRIDGE = "net.bridge.bridge-nf-call-ip6tables"
NETWORK_KEYS = (IPV4_FORWARDING, IPV6_FORWARDING, IPV4_BRIDGE, IPV6_BRIDGE)
INOTIFY_KEYS = {"instances": "fs.inotify.max_user_instances", "watches": "fs.inotify.max_user_watches"}
# pkg/kubelet/cm/container_manager_linux.go, setupKernelTunables. A larger value is wrong too.
KUBELET_VALUES = {
    "vm.overcommit_memory": "1",
    "vm.panic_on_oom": "0",
    "kernel.panic": "10",
    "kernel.panic_on_oops": "1",
    "kernel.keys.root_maxkeys": "1000000",
    "kernel.keys.root_maxbytes": "25000000",
}
_KUBESPRAY_FILE = "99-sysctl.conf"
# What a kernel starts with, where that is the value that Kubernetes needs.
_RIGHT_BY_DEFAULT = (
    IPV4_BRIDGE,
    IPV6_BRIDGE,
    "vm.panic_on_oom",
    "kernel.keys.root_maxkeys",
    "kernel.keys.root_maxbytes",
)


def ask_sysctls(survey: Survey, *keys: str) -> Sysctls:
    """Every topic asks the same question, so the node reads its files once."""
    answer = survey.ask(probe_sysctl, keys=[*NETWORK_KEYS, *KUBELET_VALUES, *INOTIFY_KEYS.values()])
    return {key: answer[key] for key in keys}


def is_wrong_at_boot(key: str, sysctl: Sysctl, wanted: str) -> bool:
    return not same_value(sysctl["at_boot"]["value"], wanted) if sysctl["at_boot"] else key not in _RIGHT_BY_DEFAULT


def can_persist(sysctl: Sysctl) -> bool:
    return sysctl["at_boot"] is None or sysctl["at_boot"]["can_override"]


def evidence_of(key: str, sysctl: Sysctl) -> str:
    setting = sysctl["at_boot"]
    at_boot = f"{setting['where']} sets {setting['value']} at boot" if setting else "no file sets it at boot"
    if setting and "applied_by" in setting:
        at_boot += f", through {setting['applied_by']}"
    if sysctl["garbled_in"]:
        at_boot += f", as {sysctl['garbled_in']} has {garbled.WHY}"
    return f"{key} {'does not exist' if sysctl['value'] is None else 'is ' + sysctl['value']}; {at_boot}"


def edit_by_hand(sysctls: Mapping[str, Sysctl]) -> Fix:
    places = ", ".join(sysctl["at_boot"]["where"] for sysctl in sysctls.values() if sysctl["at_boot"])
    return Fix(f"Change {places}, which is applied after any file that we could add.")


def on_the_host(values: Mapping[str, object], otherwise: str = "") -> Fix:
    assignments = " ".join(f"{key}={value}" for key, value in values.items())
    file, pairs = "/etc/sysctl.d/90-guests.conf", assignments.split()
    commands = [on_hypervisor("sysctl -w {0} && echo {0} >> {1}", pair, file) for pair in pairs]
    return Fix(
        f"On the host: `sysctl -w {assignments}`, and the same in /etc/sysctl.d.{otherwise}", "host", commands=commands
    )


def undone_by_reload(rule: Rule, sysctls: Sysctls, wanted: Mapping[str, str]) -> Iterator[Finding]:
    """Name a line that loses at boot, yet wins when someone runs `sysctl --system`."""
    for key, value in wanted.items():
        setting = sysctls[key]["on_reload"]
        if setting and not same_value(setting["value"], value) and not is_wrong_at_boot(key, sysctls[key], value):
            summary = f"`sysctl --system` and `sysctl -p` would set {key} to {setting['value']}"
            yield Finding(rule, "info", summary, [setting["where"]], Fix(f"Remove {setting['where']}."))


def under_kubespray(finding: Finding, sysctls: Sysctls, wanted: Mapping[str, str]) -> Installer | None:
    """It writes one file in sysctl.d, which a later one outranks at boot."""
    if finding.fix.where != "node":
        return None
    rivals = [
        sysctl["at_boot"]
        for key, sysctl in sysctls.items()
        if finding.subject in ("", key) and sysctl["at_boot"] and is_wrong_at_boot(key, sysctl, wanted[key])
    ]
    return "breaks" if "next_boot" in finding.when and any(map(_outranks_kubespray, rivals)) else "fixes"


def _outranks_kubespray(setting: Setting) -> bool:
    """Where its file is a link to /etc/sysctl.conf, it edits that."""
    if setting.get("linked_as") == _KUBESPRAY_FILE:
        return False
    file = setting["where"].rpartition(":")[0]
    return not setting["can_override"] or ("/sysctl.d/" in file and file.rpartition("/")[2] > _KUBESPRAY_FILE)

"""A kubeadm node made of a folder, on which the kubelet's own topics and fixes run end to end."""

import json
import re

from ansible_collections.kubeready.node.plugins.module_utils.change.fix_module import apply_fix
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed
from ansible_collections.kubeready.node.plugins.module_utils.node.service_edit import edit_service
from ansible_collections.kubeready.node.plugins.module_utils.node.service_edit_undo import UNDO
from ansible_collections.kubeready.node.plugins.plugin_utils.engine import gather, judge
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import Options
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.remedies import run_remedy
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.session import Session
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.dns import check as dns
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.kubelet import checkpoints as kubelet_checkpoints
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.kubelet import config as kubelet_config
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.kubelet import flags as kubelet_flags

from support import catalog
from support.nodes import answer_as_root, findings_of

CONFIG = "/var/lib/kubelet/config.yaml"
EXTRA_ARGS = "/etc/default/kubelet"
UNIT = "/usr/lib/systemd/system/kubelet.service"
HEADER = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
CHECKS = (dns.CHECK, kubelet_checkpoints.CHECK, kubelet_config.FILES, kubelet_config.VALUES, kubelet_flags.CHECK)
# The others reach for sockets.
_PROBES = (
    *("absent", "api_port", "capacity", "checkpoints", "drop_ins", "file", "flag_error", "gates", "kubeconfig"),
    *("kubelet", "log_since", "resolvers", "system"),
)


class FolderNode:
    """Its kubelet is down until `run()`, and its binary rejects `unknown_flags` and `unknown_gates`."""

    def __init__(self, host, monkeypatch):
        for module in (gather, judge):
            monkeypatch.setattr(module, "CHECKS", CHECKS)
        self.host, self.version, self.unknown_flags, self.unknown_gates = host, "1.34.3", set(), set()
        self.units = {"kubelet.service": {"ActiveState": "failed", "FragmentPath": UNIT}}
        host.programs.update(systemctl=self._systemctl, journalctl="", kubelet=self._kubelet)
        host.put("/run/systemd/system/.keep")
        host.put("/usr/bin/kubelet", b"\x7fELF")
        host.put("/var/lib/kubelet/pods/.keep")
        host.put("/etc/resolv.conf", "nameserver 192.0.2.53\n")
        host.put("/proc/meminfo", "MemTotal:        2000000 kB\n")
        host.put("/sys/devices/system/cpu/online", "0-1\n")
        host.put(
            UNIT, f"[Service]\nEnvironmentFile=-{EXTRA_ARGS}\nExecStart=/usr/bin/kubelet --config={CONFIG} $ARGS\n"
        )
        self.configure()
        self.pass_flags("")

    def configure(self, text=""):
        self.host.put(CONFIG, HEADER + text)

    def pass_flags(self, words):
        self.host.put(EXTRA_ARGS, f'ARGS="--kubeconfig=/etc/kubernetes/kubelet.conf {words}"\n')

    def run(self, unit="kubelet.service", **shown):
        self.units[unit] = {**self.units.get(unit, {}), "ActiveState": "active", "MainPID": "7", **shown}
        self.host.put("/proc/7/comm", "wrapper\n")
        self.host.put("/proc/net/unix", "0: 2 0 00010000 0001 01 5 /var/lib/kubelet/device-plugins/kubelet.sock\n")

    @property
    def restarts(self):
        return sum(argv[:2] == ["systemctl", "restart"] for argv in self.host.ran)

    def session(self, check_mode=False):
        return Session(lambda name, args: self._module(name, args, check_mode), Options(Intent()), "run", check_mode)

    def findings(self, **intent):
        return findings_of(self.session().facts(), **intent)

    def fix(self, module, check_mode=False, **args):
        return run_remedy(self.session(check_mode), catalog.remedy(module, **args))

    def apply(self, finding):
        (remedy,) = finding.fix.remedies
        return run_remedy(self.session(), remedy)

    def _module(self, name, args, check_mode):
        args = json.loads(json.dumps(args))
        if name == "node_probe":
            return json.loads(json.dumps({"answers": [self._answer(request) for request in args["requests"]]}))
        change = self.host.change(UNDO, check_mode)
        result = apply_fix(
            change, lambda: edit_service(change, args["name"], args["attempts"], args["restart_service"], None, 1)
        )
        return {**result, "failed": "msg" in result}

    def _answer(self, request):
        if request["probe"].removeprefix("probe_") not in _PROBES:
            return {"error": "not part of this test"}
        return answer_as_root(self.host, request)

    def _systemctl(self, argv):
        if argv[1] != "show":
            return ""
        installed = {"LoadState": "loaded", "UnitFileState": "enabled"}
        units = [{**installed, **self.units[name]} if name in self.units else {} for name in argv[4:]]
        return "\n\n".join("\n".join(f"{key}={value}" for key, value in unit.items()) or "Id=" for unit in units)

    def _kubelet(self, argv):
        def fail(error):
            return Completed(1, "", f'E1225 07:00:00.000000 9 run.go:72] "command failed" err="{error}"\n')

        for name in (word.partition("=")[0] for word in argv):
            if name.removeprefix("--") in self.unknown_flags:
                return fail(f"failed to parse kubelet flag: unknown flag: {name}")
        if "false" in argv:
            return fail("unknown command false")
        if "--version" in argv:
            return f"Kubernetes v{self.version}\n"
        for gate in re.findall(r"(\w+)=(?:true|false)", argv[-1]):
            if gate in self.unknown_gates:
                return fail(f"failed to set feature gates: unrecognized feature gate: {gate}")
        return fail("failed to load kubelet config file, error: open /dev/null/none: not a directory")

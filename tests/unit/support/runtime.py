"""A folder host with systemd and a containerd that obeys its file, on which audits and fixes run whole."""

import json
import time
from functools import partial
from pathlib import Path

from ansible_collections.kubeready.node.plugins.module_utils.change.fix_module import apply_fix
from ansible_collections.kubeready.node.plugins.module_utils.host import grpc
from ansible_collections.kubeready.node.plugins.module_utils.node.last_good import keep_copy
from ansible_collections.kubeready.node.plugins.module_utils.node.service import ensure_service
from ansible_collections.kubeready.node.plugins.module_utils.node.service_edit import edit_service
from ansible_collections.kubeready.node.plugins.plugin_utils.engine import gather, judge
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import Options
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.remedies import run_remedy
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.session import Session
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node import gather as shared
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.runtime import api as runtime_api
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.runtime import cgroup_driver
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.runtime import config as runtime_config
from ansible_collections.kubeready.node.plugins.plugin_utils.topics.runtime import service as runtime_service

from support import catalog
from support.nodes import answer_as_root, field, findings_of, saved_facts
from support.undo import UNDO_OF

CONFIG = "/etc/containerd/config.toml"
SOCKET = "/run/containerd/containerd.sock"
CRI = 'plugins."io.containerd.grpc.v1.cri"'
PASSWORD = "hunter2"
GOOD = f"""version = 2
# ours
[{CRI}.containerd.runtimes.runc]
  runtime_type = "io.containerd.runc.v2"
  [{CRI}.containerd.runtimes.runc.options]
    SystemdCgroup = true
"""
WITH_PASSWORD = GOOD + f'[{CRI}.registry.configs."r.example.test".auth]\n  password = "{PASSWORD}"\n'
CRI_OFF = 'disabled_plugins = ["io.containerd.grpc.v1.cri"]\n'
CUT = '[plugins."cut sho'
_CHECKS = tuple(module.CHECK for module in (cgroup_driver, runtime_api, runtime_config, runtime_service))
_FIXES = {
    "service": (ensure_service, {"state": None, "enabled": True, "socket": None, "timeout": 1}),
    "service_edit": (edit_service, {"restart_service": True, "socket": None, "timeout": 1}),
    "containerd_last_good": (partial(keep_copy, "containerd"), {}),
}


class RuntimeNode:
    """It starts as the lab's healthy node. containerd exits on CUT, and serves no CRI with CRI_OFF or `no_cri`."""

    def __init__(self, host, monkeypatch):
        self.host, self.release = host, "1.6.20"
        self.kubelet = saved_facts()["sections"]["kubelet"]
        self.units, self.log, self.calls, self.modules = {}, [], [], []
        self.cri, self.driver, self.socket, self.no_cri = "down", None, SOCKET, False
        host.put("/run/systemd/system/.keep")
        host.put("/usr/bin/containerd")
        host.put("/sys/fs/cgroup/cgroup.controllers")
        host.put("/var/lib/containerd/io.containerd.metadata.v1.bolt/meta.db")
        host.programs.update(
            systemctl=self._systemctl,
            journalctl=lambda argv: "\n".join(self.log),
            containerd=lambda argv: f"containerd github.com/containerd/containerd v{self.release} abc",
        )
        monkeypatch.setattr(grpc, "call", self._call)
        monkeypatch.setattr(shared, "gather_kubelet", lambda survey, probed: self.kubelet)
        for module in (gather, judge):
            monkeypatch.setattr(module, "CHECKS", _CHECKS)
        self.install("containerd", "/usr/bin/containerd")
        self.start_with(GOOD)

    def install(self, name, command="", **properties):
        name = name if "." in name else f"{name}.service"
        self.host.put(f"/lib/systemd/system/{name}", f"[Service]\nExecStart={command}\n")
        defaults = {"LoadState": "loaded", "ActiveState": "active", "UnitFileState": "enabled", "KillMode": "process"}
        self.units[name] = {**defaults, "FragmentPath": f"/lib/systemd/system/{name}", **properties}

    def start_with(self, config):
        self.host.put(CONFIG, config)
        self.restart()

    def restart(self):
        text = self.host.read(CONFIG) or ""
        exits = CUT in text
        self.cri = "down" if exits else "no_cri" if self.no_cri or CRI_OFF in text or '["cri"]' in text else "serving"
        self.driver = "systemd" if "SystemdCgroup = true" in text else "cgroupfs"
        # File times are coarse, and so the start is set clearly apart from the writes on both sides of it.
        time.sleep(0.01)
        self.units["containerd.service"].update(
            ActiveState="activating" if exits else "active",
            SubState="auto-restart" if exits else "running",
            Result="exit-code" if exits else "success",
            MainPID=0 if exits else 7,
            InvocationID=f"{time.monotonic_ns():x}",
            ExecMainStartTimestampMonotonic=int(time.monotonic() * 1e6),
        )
        time.sleep(0.02)

    def stop(self, **properties):
        self.cri = "down"
        self.units["containerd.service"].update({"ActiveState": "inactive", "MainPID": 0, **properties})

    def set_kubelet(self, state="running", version=None, **settings):
        self.kubelet["state"] = state
        self.kubelet["config"]["version"] = version or self.kubelet["config"]["version"]
        self.kubelet["config"]["settings"].update(settings)

    def session(self, check_mode=False, donor=None, **options):
        intent = Intent(donor="peer" if donor else None)
        return Session(
            lambda module, args: self._run(module, args, check_mode),
            Options(intent, **options),
            "run",
            check_mode,
            donor,
        )

    def facts(self):
        return self.session().facts()

    def findings(self, **intent):
        return findings_of(self.facts(), ("runtime.", "cgroup."), **intent)

    def finding(self, **intent):
        (only,) = self.findings(**intent)
        return only

    def repair(self, session=None, **args):
        return run_remedy(session or self.session(), catalog.remedy("containerd_config", **args))

    def fix(self, finding):
        return [run_remedy(self.session(), remedy) for remedy in finding.fix.remedies]

    @property
    def orders(self):
        return [" ".join(argv[1:3]) for argv in self.host.ran if argv[1] in ("start", "restart", "enable", "unmask")]

    def _run(self, module, args, check_mode):
        self.modules.append(module)
        args = json.loads(json.dumps(args))
        if module == "node_probe":
            return {"answers": [self._answer(request) for request in args["requests"]]}
        (fix, defaults), change = (
            _FIXES[module],
            self.host.change(UNDO_OF[module.removeprefix("containerd_")], check_mode),
        )
        del args["run_id"], args["findings"]
        result = apply_fix(change, lambda: fix(change, **{**defaults, **args}))
        return {**result, "failed": "msg" in result}

    def _answer(self, request):
        return {"value": None} if request["probe"] == "probe_kubelet" else answer_as_root(self.host, request)

    def _systemctl(self, argv):
        verb, name = argv[1], argv[2]
        if verb == "show":
            blocks = [{"Id": name, **self.units.get(name, {})} for name in argv[argv.index("--") + 1 :]]
            return "\n\n".join("\n".join(f"{key}={value}" for key, value in block.items()) for block in blocks)
        if verb in ("start", "restart"):
            self.restart()
        elif verb == "enable":
            self.host.put(f"/etc/systemd/system/multi-user.target.wants/{name}")
        elif verb == "unmask":
            self.units[name].update(LoadState="loaded", UnitFileState="disabled")
        return ""

    def _call(self, socket_path, method, timeout, request=b""):
        self.calls.append(socket_path)
        if self.cri == "down" or Path(socket_path).resolve() != Path(self.host.path(self.socket)).resolve():
            raise FileNotFoundError(2, "No such file or directory")
        if self.cri == "hung":
            raise TimeoutError
        major, minor = map(int, self.release.split(".")[:2])
        apis = ["v1"] if major >= 2 else ["v1alpha2"] if minor < 6 else ["v1", "v1alpha2"]
        runc = {"runtimeType": "io.containerd.runc.v2", "options": {"SystemdCgroup": self.driver == "systemd"}}
        config = {"containerd": {"defaultRuntimeName": "runc", "runtimes": {"runc": runc}}, "password": PASSWORD}
        answers = {
            "Version": field(2, "containerd") + field(3, f"v{self.release}"),
            "Status": field(1, field(1, field(1, "RuntimeReady") + b"\x10\x01"))
            + field(2, field(1, "config") + field(2, json.dumps(config))),
            "RuntimeConfig": field(1, b"" if self.driver == "systemd" else b"\x08\x01") if major >= 2 else None,
        }
        answer = answers[method.rpartition("/")[2]]
        if self.cri == "no_cri" or method.split(".")[1] not in apis or answer is None:
            raise grpc.CallFailed(method, grpc.UNIMPLEMENTED)
        return grpc.decode(answer)

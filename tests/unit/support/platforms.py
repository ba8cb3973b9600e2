"""A healthy node of each platform, made of a folder, with its units and files where upstream puts them.

The API server is a TLS server on loopback. systemd, the runtime's socket, the ports and the free space are stand-ins,
and what concerns only the kernel comes from a saved lab node.
"""

import json
import os
import time
from typing import NamedTuple, get_args

from ansible_collections.kubeready.node.plugins.module_utils.host import grpc
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed
from ansible_collections.kubeready.node.plugins.plugin_utils.engine import gather, session
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.judge import judge
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.options import Options
from ansible_collections.kubeready.node.plugins.plugin_utils.engine.repair import Repair, repair
from ansible_collections.kubeready.node.plugins.plugin_utils.fleet.precautions import Precautions
from ansible_collections.kubeready.node.plugins.plugin_utils.model.fixer import Consent
from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node

from support.joined_node import CA
from support.kubelet import HEADER
from support.nodes import answer_as_root, field, saved_facts
from support.pki import in_file, issue, kubeconfig
from support.runtime import CRI, GOOD

NAME = os.uname().nodename.lower()
EVERY_CONSENT = frozenset(get_args(Consent)) - {"drain"}
CLIENT = "/pki/client.pem"
_OF_THE_KERNEL = (
    *("cgroups", "changes", "claims", "clock", "conntrack", "inotify", "kernel_log", "kernel_modules"),
    *("kernel_sysctls", "kmsg", "mounts", "resources", "rootfs", "runtime_parts", "stale_volumes"),
)
_CONTAINERD, _RANCHER = "/run/containerd/containerd.sock", "/run/k3s/containerd/containerd.sock"
_SNAP = "/var/snap/microk8s"
_READY = json.dumps({"status": {"conditions": [{"type": "Ready", "status": "True"}]}})


class Site(NamedTuple):
    unit: str
    command: str
    kubeconfig: str
    config: str
    """The file in which the kubelet's settings stand."""
    socket: str = _CONTAINERD
    images: str = "/var/lib/containerd"
    runtime_unit: str | None = "containerd.service"
    sign: str | None = None
    starter: str | None = None


def _kubelet(config, kubeconfig="/var/lib/kubelet/kubeconfig", wrapper="", **further):
    command = f"{wrapper}/usr/bin/kubelet --config={config} --kubeconfig={kubeconfig} $ARGS"
    return Site("kubelet.service", command, kubeconfig, config, **further)


def _rancher(name, unit):
    agent = f"/var/lib/rancher/{name}/agent"
    config = f"{agent}/etc/kubelet.conf.d/00-{name}-defaults.conf"
    command = f"/usr/local/bin/{name} agent"
    return Site(unit, command, f"{agent}/kubelet.kubeconfig", config, _RANCHER, f"{agent}/containerd", None)


SITES = {
    "kubeadm": _kubelet("/var/lib/kubelet/config.yaml", "/etc/kubernetes/kubelet.conf"),
    "kubespray": _kubelet("/etc/kubernetes/kubelet-config.yaml", "/etc/kubernetes/kubelet.conf"),
    "flatcar": _kubelet("/var/lib/kubelet/config.yaml", "/etc/kubernetes/kubelet.conf", sign="/usr/share/flatcar/x"),
    "eks": _kubelet(
        "/etc/kubernetes/kubelet/config.json", sign="/etc/eks/kubelet/environment", starter="nodeadm-run.service"
    ),
    "aks": _kubelet("/etc/default/kubeletconfig.json", sign="/opt/azure/containers/kubelet.sh"),
    "gke": _kubelet("/home/kubernetes/kubelet-config.yaml", starter="kube-node-configuration.service"),
    "openshift": _kubelet(
        "/etc/kubernetes/kubelet.conf",
        wrapper="/usr/local/bin/kubenswrapper ",
        socket="/run/crio/crio.sock",
        images="/var/lib/containers/storage",
        runtime_unit="crio.service",
        sign="/etc/machine-config-daemon/currentconfig",
    ),
    "k3s": _rancher("k3s", "k3s-agent.service"),
    "rke2": _rancher("rke2", "rke2-agent.service"),
    "k0s": Site(
        "k0sworker.service",
        "/usr/local/bin/k0s worker --token-file=/etc/k0s/token",
        "/var/lib/k0s/kubelet.conf",
        "/run/k0s/kubelet/config.yaml",
        "/run/k0s/containerd.sock",
        "/var/lib/k0s/containerd",
        None,
    ),
    "microk8s": Site(
        "snap.microk8s.daemon-kubelite.service",
        "/usr/bin/snap run microk8s.daemon-kubelite",
        f"{_SNAP}/current/credentials/kubelet.config",
        f"{_SNAP}/current/args/kubelet",
        f"{_SNAP}/common/run/containerd.sock",
        f"{_SNAP}/common/var/lib/containerd",
        None,
    ),
}
DISTRIBUTIONS = ("k3s", "rke2", "k0s", "microk8s")
SERVERS = {
    "k3s": ("k3s.service", "server"),
    "rke2": ("rke2-server.service", "server"),
    "k0s": ("k0scontroller.service", "controller --enable-worker"),
}


class PlatformNode:
    """A worker. `fixes` collects the calls of fix modules, which change nothing."""

    def __init__(self, name, host, servers, monkeypatch):
        self.name, self.site, self.host, self.servers = name, SITES[name], host, servers
        self.units, self.journals, self.log, self.fixes, self.free = {}, {}, [], [], {}
        self.sockets, self.version = {self.site.socket}, "1.34.3"
        self.cri_error, self.has_network = None, True
        self.cni = {"confDir": f"{_SNAP}/cni" if name == "microk8s" else "/etc/cni/net.d", "binDir": "/opt/cni/bin"}
        host.patience = 2
        host.programs.update(systemctl=self._systemctl, journalctl=self._journalctl, kubelet=self._kubelet)
        host.programs.update(containerd="containerd x v2.0.5 abc", k0s=lambda argv: f"v{self.version}+k0s.0\n")
        host.programs.update(dict.fromkeys(("k3s", "rke2"), lambda argv: f"{argv[0]} version v{self.version}+x1\n"))
        monkeypatch.setattr(grpc, "call", self._call)
        monkeypatch.setattr(gather, "CHECKS", [each for each in gather.CHECKS if each.name not in _OF_THE_KERNEL])
        monkeypatch.setattr(session, "gather_facts", self._with_kernel)
        self._lay_out_host()
        self.join()
        self.configure()
        if unit := self.site.runtime_unit:
            host.put("/etc/containerd/config.toml", GOOD)
            self.install(unit, f"/usr/bin/{unit.removesuffix('.service')}")
        self.install(self.site.unit, self.site.command)
        self._lay_out_platform()

    def install(self, unit, command="", **properties):
        path = f"/etc/systemd/system/{unit}"
        self.host.put(path, f"[Service]\nEnvironmentFile=-/etc/default/kubelet\nExecStart={command}\n")
        self.units[unit] = {
            "LoadState": "loaded",
            "ActiveState": "active",
            "UnitFileState": "enabled",
            "KillMode": "process",
            "FragmentPath": path,
            "MainPID": 7,
            "InvocationID": "1a",
            "ExecMainStartTimestampMonotonic": 1,
            **properties,
        }

    def serve(self, args=""):
        """Make a distribution's node one of its control planes."""
        if self.name == "microk8s":
            os.remove(self.host.path(f"{_SNAP}/current/var/lock/clustered.lock"))
            return
        del self.units[self.site.unit]
        unit, subcommand = SERVERS[self.name]
        self.site = self.site._replace(unit=unit)
        self.install(unit, f"/usr/local/bin/{self.name} {subcommand} {args}")

    def listen(self, admin_kubeconfig, status=200):
        port = self.servers.api(status)
        self.host.put(admin_kubeconfig, f"clusters:\n- cluster:\n    server: https://localhost:{port}\n")
        self.host.put("/proc/net/tcp", f"sl\n0: 0100007F:{port:04X} 00000000:0000 0A 0:0 0:0 0 0 0 99\n")

    def join(self, days=(-10, 355), name=NAME, port=None, path=None):
        self.host.put(CLIENT, issue(f"system:node:{name}", CA, days, group="system:nodes").both)
        server = f"https://127.0.0.1:{port or self.servers.api(body=_READY)}"
        self.host.put(path or self.site.kubeconfig, kubeconfig(server, CA, in_file(CLIENT)))

    def configure(self, text=""):
        if self.name == "microk8s":
            self.pass_flag()
            return
        usual = "failSwapOn: false\n" if self.name in DISTRIBUTIONS else "cgroupDriver: systemd\n"
        self.host.put(self.site.config, f"{HEADER}{usual}containerRuntimeEndpoint: unix://{self.site.socket}\n{text}")

    def pass_flag(self, flag="v=2"):
        """Where the platform's operator would."""
        if self.name == "microk8s":
            usual = "--fail-swap-on=false\n--containerd=${SNAP_COMMON}/run/containerd.sock\n"
            self.host.put(self.site.config, f'{usual}--eviction-hard="imagefs.available<1Gi"\n--{flag}\n')
        elif self.name == "k0s":
            self.install(self.site.unit, f"{self.site.command} --kubelet-extra-args=--{flag}")
        elif self.name in DISTRIBUTIONS:
            self.host.put(f"/etc/rancher/{self.name}/config.yaml", f"kubelet-arg:\n- {flag}\n")
        else:
            self.host.put("/etc/default/kubelet", f"ARGS=--{flag}\n")

    def kill_kubelet(self):
        """RKE2 and k0s stay up, and start it again and again. The others go down with it."""
        self.host.put("/proc/net/unix")
        if self.name not in ("rke2", "k0s"):
            self.set(self.site.unit, ActiveState="activating", SubState="auto-restart", MainPID=0, NRestarts=9)

    def kill_runtime(self):
        self.sockets.clear()
        if self.site.runtime_unit:
            self.stop(self.site.runtime_unit)

    def stop(self, unit=None, **properties):
        """As after a boot in which it has not run."""
        self.set(unit or self.site.unit, ActiveState="inactive", MainPID=0, ExecMainStartTimestampMonotonic=0)
        self.set(unit or self.site.unit, **properties)
        if not unit:
            self.host.put("/proc/net/unix")

    def set(self, unit, **properties):
        self.units[unit].update(properties)

    def swap_on(self):
        self.host.put("/proc/swaps", "Filename Type Size Used Priority\n/swap.img file 1048572 0 -2\n")

    def session(self, check_mode=False, **options):
        return session.Session(self._run, Options(Intent(), **options), "run", check_mode)

    def node(self):
        return Node(self.session().facts())

    def verdict(self, **intent):
        return judge(self.session().facts(), Intent(**intent))

    def cause(self):
        verdict = self.verdict()
        return next(each for each in verdict.findings if each.id == verdict.cause and each.blocks_now)

    def remediate(self, allow=EVERY_CONSENT, peers=None, unseen=()):
        """One round of it, as the fixes have no effect."""
        running = self.session(check_mode=True, allow=frozenset(allow))
        facts = running.facts()
        record = Repair(facts, judge(facts, Intent()), judge(facts, Intent()))
        repair(running, record, Precautions(running, record, peers, unseen).announce)
        return record

    def _lay_out_host(self):
        for path, content in {
            "/run/systemd/system/.keep": "",
            "/var/lib/kubelet/pods/.keep": "",
            "/usr/bin/kubelet": "\x7fELF",
            "/usr/bin/containerd": "\x7fELF",
            "/etc/resolv.conf": "nameserver 192.0.2.53\n",
            "/etc/sysctl.d/k8s.conf": "net.ipv4.ip_forward = 1\n",
            "/proc/sys/net/ipv4/ip_forward": "1\n",
            "/proc/meminfo": "MemTotal: 2000000 kB\nMemAvailable: 1500000 kB\n",
            "/proc/swaps": "Filename Type Size Used Priority\n",
            "/var/lib/calico/nodename": NAME,
            "/proc/7/comm": "wrapper\n",
            "/proc/net/unix": "0: 2 0 00010000 0001 01 5 /var/lib/kubelet/device-plugins/kubelet.sock\n",
            "/sys/devices/system/cpu/online": "0-1\n",
        }.items():
            self.host.put(path, content)
        self.network("calico", "calico-ipam")

    def network(self, plugin, ipam, directory="/etc/cni/net.d", programs=None):
        document = {"cniVersion": "0.3.1", "name": "pods", "plugins": [{"type": plugin, "ipam": {"type": ipam}}]}
        self.host.put(f"{directory}/10-pods.conflist", json.dumps(document))
        for program in programs or (plugin, ipam, "loopback"):
            self.host.put(f"/opt/cni/bin/{program}", "\x7fELF").chmod(0o755)
            self.host.programs[program] = '{"supportedVersions": ["0.3.1"]}'

    def _lay_out_platform(self):
        if self.site.sign:
            self.host.put(self.site.sign)
        if self.site.starter:
            self.install(self.site.starter, ActiveState="inactive", MainPID=0)
        if self.site.starter or self.name == "flatcar":
            upheld = {"UpheldBy": "multi-user.target"} if self.name == "flatcar" else {}
            for unit in ("kubelet.service", "containerd.service"):
                self.set(unit, UnitFileState="disabled", **upheld)
        if self.name == "aks":
            self.network("azure-vnet", "azure-cns", programs=["azure-vnet"])
            self.host.put("/proc/sys/net/bridge/bridge-nf-call-iptables", "1\n")
        if self.name == "rke2":
            self.install("rke2-server.service", "/usr/local/bin/rke2 server")
            self.stop("rke2-server.service", UnitFileState="disabled")
        if self.name == "microk8s":
            self.host.put("/snap/microk8s/current/meta/snap.yaml", f"name: microk8s\nversion: v{self.version}\n")
            self.host.put(f"{_SNAP}/current/var/lock/clustered.lock")
            self.host.put(f"{_SNAP}/current/args/containerd.toml", f'[{CRI}.cni]\nconf_dir = "{_SNAP}/cni"\n')
            self.network("calico", "calico-ipam", f"{_SNAP}/cni")
        if self.name == "openshift":
            self.network("multus-shim", None, programs=["multus-shim"])
            self.host.put("/etc/sysctl.d/k8s.conf")
            self.host.put("/proc/sys/net/ipv4/ip_forward", "0\n")
            self.host.put("/proc/sys/net/ipv4/conf/ovn-k8s-mp0/forwarding", "1\n")

    def _with_kernel(self, survey, kubelet_wait):
        facts, saved = gather.gather_facts(survey, kubelet_wait), saved_facts()["sections"]
        facts["sections"].update({name: saved[name] for name in _OF_THE_KERNEL})
        facts["sections"]["clock"]["time"] = time.time()
        return facts

    def _run(self, module, args):
        if module != "node_probe":
            self.fixes.append((module, args.get("name")))
            return {"changed": True, "changes": [module]}
        return {"answers": [self._answer(request) for request in json.loads(json.dumps(args["requests"]))]}

    def _answer(self, request):
        args = request["args"]
        match request["probe"]:
            case "probe_healthz":
                return {"value": None}
            case "probe_ports":
                return {"value": {label: {"state": "free", "holders": []} for label in args["wanted"]}}
            case "probe_usage":
                usage = saved_facts()["sections"]["storage"][0]["usage"]
                free = int(self.free.get(args["path"], 0.5) * 20 * 2**30)
                space = {"bytes": 20 * 2**30, "bytes_available": free, "bytes_for_root": free}
                return {"value": {**usage, "point": args["path"], **space}}
            case "probe_largest":
                return {"value": {}}
        return answer_as_root(self.host, request)

    def _systemctl(self, argv):
        names = argv[argv.index("--") + 1 :] if argv[1] == "show" else []
        blocks = [{"Id": name, **self.units.get(name, {})} for name in names]
        return "\n\n".join("\n".join(f"{key}={value}" for key, value in block.items()) for block in blocks)

    def _journalctl(self, argv):
        if "_SYSTEMD_INVOCATION_ID=1a" in argv and "--output=cat" in argv:
            return "\n".join(self.log)
        return "" if "--boot" in argv else self.journals.get(argv[-1].removeprefix("--unit="), "")

    def _kubelet(self, argv):
        if "--network-plugin=cni" in argv:
            return Completed(1, "", "unknown flag: --network-plugin")
        return f"Kubernetes v{self.version}\n"

    def _call(self, socket_path, method, timeout, request=b""):
        if socket_path not in map(self.host.path, self.sockets):
            raise FileNotFoundError(2, "No such file or directory")
        if self.cri_error:
            raise self.cri_error
        states = {"RuntimeReady": True, "NetworkReady": self.has_network}
        conditions = b"".join(field(1, field(1, name) + bytes([16, ok])) for name, ok in states.items())
        status = field(1, conditions) + field(2, field(1, "config") + field(2, json.dumps({"cni": self.cni})))
        replies = {"Version": field(2, "runtime"), "Status": status, "RuntimeConfig": field(1, "")}
        return grpc.decode(replies.get(method.rpartition("/")[2], b""))

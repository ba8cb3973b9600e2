"""The cluster as the tests see it, without the collection's help."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from harness import Node
from lab import programs
from lab.paths import CACHE

CONTROL_PLANE, WORKERS = "node", ("lxc-node", "lxc-node-2")
NODES = (*WORKERS, CONTROL_PLANE)
KUBECONFIG = CACHE / "admin.conf"
FILES_AT_FIRST = CACHE / "cluster-files.json"
INVENTORY = Path(__file__).with_name("inventory") / "hosts.yml"
CONFIG = "/var/lib/kubelet/config.yaml"
_FILES = f"""
find /etc {CONFIG} -xdev ! -path '/etc/ssl/*' -printf '%p %y %m %U:%G %l\\n' | sort
find /etc {CONFIG} -xdev ! -path '/etc/ssl/*' -type f -exec md5sum {{}} + | sort
"""


class Cluster:
    def __init__(self, scratch=None):
        self.scratch = scratch or Path(tempfile.gettempdir())
        self.nodes = {name: Node(self.scratch, name, INVENTORY) for name in NODES}
        os.environ["PATH"] = f"{programs.on_controller('kubectl').parent}{os.pathsep}{os.environ['PATH']}"

    def kubectl(self, *words, given=None):
        command = ["kubectl", f"--kubeconfig={KUBECONFIG}", *words]
        text = json.dumps(given) if given else ""
        return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout

    def run(self, playbook, *options, allow="restart,drain", **variables):
        """Return the run, and the report's hosts."""
        reports = Path(tempfile.mkdtemp(dir=self.scratch))
        variables = {"kubeready_allow": allow, "kubeready_kubeconfig": str(KUBECONFIG), **variables}
        run = self.nodes[CONTROL_PLANE].playbook(
            f"kubeready.node.{playbook}", *options, kubeready_report_dir=str(reports), **variables
        )
        return run, json.loads((reports / "report.json").read_text())["hosts"]

    def start_pod(self, node):
        """It names an owner, as a drain without force refuses a pod that has none."""
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "1", "controller": True}
        container = {"name": "main", "image": "localhost/busybox:lab", "imagePullPolicy": "Never"}
        metadata = {"name": f"web-{node}", "labels": {"app": "web"}, "ownerReferences": [owner]}
        spec = {"nodeName": node, "terminationGracePeriodSeconds": 1, "containers": [container]}
        self.kubectl("create", "-f-", given={"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        self.kubectl("wait", "--for=condition=Ready", "--timeout=300s", f"pod/web-{node}")

    def nodes_with_pods(self):
        return set(self.kubectl("get", "pods", "--output=jsonpath={.items[*].spec.nodeName}").split())

    def cordoned(self):
        names = "--output=jsonpath={.items[*].metadata.name}"
        return set(self.kubectl("get", "nodes", "--field-selector=spec.unschedulable=true", names).split())

    def files(self, name):
        return self.nodes[name].sh(_FILES).splitlines()

    def remember_files(self):
        FILES_AT_FIRST.write_text(json.dumps({name: self.files(name) for name in NODES}))

    def with_changed_files(self):
        at_first = json.loads(FILES_AT_FIRST.read_text())
        return {name for name in NODES if self.files(name) != at_first[name]}

    def kubelet_starts(self):
        return {name: node.sh("systemctl show kubelet -p InvocationID") for name, node in self.nodes.items()}

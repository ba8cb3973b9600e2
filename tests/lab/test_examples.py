"""The examples of `ansible-doc` run, and under the oldest Python that nodes may have."""

import importlib
import json

import yaml
from harness import Node
from lab.guests import start_guest
from lab.paths import PROJECT
from support.playbooks import KUBESPRAYS_ANSIBLE

PYTHON = {"ansible_python_interpreter": "/opt/python/bin/python3.8"}


def examples(kind: str) -> str:
    files = sorted((PROJECT / "plugins" / kind).glob("*.py"))
    plugins = (
        importlib.import_module(f"ansible_collections.kubeready.node.plugins.{kind}.{each.stem}") for each in files
    )
    return "".join(getattr(plugin, "EXAMPLES", "") for plugin in plugins)


def test_every_example_runs_under_python_3_8(node: Node) -> None:
    # ansible-core 2.20 and later want Python 3.9 on nodes.
    node.ansible = KUBESPRAYS_ANSIBLE
    log = node.kubelet_outcome().log
    start_guest("lxc-node")
    node.install("python-3.8", "openssl")
    node.sh("mkdir -p /run/systemd/resolve; cp /etc/resolv.conf /run/systemd/resolve; sysctl net.ipv4.ip_forward=1")
    assert node.sh(f"{PYTHON['ansible_python_interpreter']} --version").startswith("Python 3.8.")
    out = node.scratch / "out"
    assert node.remediate(["restart"], kubeready_report_dir=str(out), **PYTHON).exit_code == 0
    (out / "kubelet.log").write_text(log)

    text = examples("filter") + examples("modules")
    names = {"node-1": node.name, "k8s1": "lxc-node", "kubelet.log": out / "kubelet.log", "out/": f"{out}/"}
    for name, own in reversed(names.items()):
        text = text.replace(name, str(own))
    playbook = node.scratch / "examples.yml"
    # So that one run shows every example that fails.
    play = {"hosts": node.name, "gather_facts": False, "ignore_errors": True, "tasks": yaml.safe_load(text)}
    playbook.write_text(json.dumps([play]))
    run = node.playbook(playbook, pause_image="localhost/busybox:lab", **PYTHON)
    assert (run.exit_code, "ignored=0" in run.output) == (0, True)

    undone = node.playbook("kubeready.node.rollback", kubeready_allow="restart,boot_args", **PYTHON)
    assert (undone.exit_code, undone.changed) == (0, 1)
    assert not node.playbook("kubeready.node.preflight", **PYTHON).ids("unknown")

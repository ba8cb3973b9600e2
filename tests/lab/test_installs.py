"""Both ways to install, each in an environment of its own and run from outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import Node
from harness.faults import swap_file
from lab.paths import INVENTORY, PROJECT

SOURCE = f"git+file://{PROJECT}"


class Elsewhere:
    """A folder with a fresh virtual environment, which is not on PATH, as under pipx."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)

    def run(self, program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        own = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "PYTHONPATH"))}
        done = subprocess.run(
            [self.folder / "venv/bin" / program, *arguments],
            cwd=self.folder,
            env={**own, "ANSIBLE_HOME": str(self.folder / "home")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
        print(done.stdout, done.stderr)
        return done


@pytest.fixture
def elsewhere(tmp_path: Path) -> Elsewhere:
    return Elsewhere(tmp_path)


@pytest.fixture
def swapping(node: Node) -> Node:
    node.sh(f"{swap_file()} swapon /swap.img")
    assert node.restart_kubelet().state == "exited"
    return node


def test_the_command_from_pip_audits_and_fixes(elsewhere: Elsewhere, swapping: Node) -> None:
    assert elsewhere.run("pip", "install", "--quiet", SOURCE).returncode == 0
    reach = ("-i", str(INVENTORY), swapping.name)

    audit = elsewhere.run("kubeready", "audit", *reach)
    assert (audit.returncode, audit.stdout.startswith(f"{swapping.name}: BLOCKED by swap.active")) == (1, True)
    [advised] = {line.strip() for line in audit.stdout.splitlines() if line.strip().startswith("kubeready fix ")}

    plan = elsewhere.run(*advised.split(), "--plan")
    assert (plan.returncode, "/swap.img" in swapping.sh("cat /proc/swaps")) == (1, True)

    fix = elsewhere.run(*advised.split(), "--json")
    assert (fix.returncode, json.loads(fix.stdout)["hosts"][swapping.name]["status"]) == (0, "ready")
    swapping.start_pod()


def test_the_collection_from_ansible_galaxy_audits_and_fixes(elsewhere: Elsewhere, swapping: Node) -> None:
    assert elsewhere.run("pip", "install", "--quiet", "-r", PROJECT / "requirements.txt").returncode == 0
    assert elsewhere.run("ansible-galaxy", "collection", "install", SOURCE).returncode == 0
    reach = ("-i", str(INVENTORY), "--become", "--limit", swapping.name)

    audit = elsewhere.run("ansible-playbook", "kubeready.node.audit", *reach)
    assert f"\n{swapping.name}: BLOCKED by swap.active" in audit.stdout

    fix = elsewhere.run("ansible-playbook", "kubeready.node.remediate", *reach)
    assert (fix.returncode, "1 host: 1 ready" in fix.stdout) == (0, True)
    swapping.start_pod()

"""Times playbooks in turns, so that a slow minute of the machine hits each alike."""

import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from lab.ansible_environment import ansible_environment

HERE = Path(__file__).parent
PING = str(HERE / "ping.yml")
AUDIT = "kubeready.node.audit"
MITOGEN = {
    "ANSIBLE_STRATEGY_PLUGINS": str(files("ansible_mitogen") / "plugins/strategy"),
    "ANSIBLE_STRATEGY": "mitogen_linear",
}


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    target: str
    is_met: bool

    def __str__(self) -> str:
        return f"| {self.work} | {self.measured} | {self.target} | {'met' if self.is_met else 'MISSED'} |"


@dataclass(frozen=True)
class Play:
    playbook: str
    inventory: Path
    must_print: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Ansible's, as environment variables."""

    def seconds(self) -> float:
        """All share the project's ansible.cfg, and so its forks and pipelining. A run that changes anything is void."""
        command = [str(Path(sys.executable).with_name("ansible-playbook")), "-i", str(self.inventory), self.playbook]
        environment, began = {**ansible_environment(), **self.settings}, time.monotonic()
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        seconds = time.monotonic() - began
        if done.returncode or self.must_print not in done.stdout or "\nchanged: " in done.stdout:
            raise SystemExit(f"{self.playbook} did not do the work that is measured:\n{done.stdout}{done.stderr}")
        return seconds


def medians(plays: Mapping[str, Play], rounds: int) -> dict[str, float]:
    turns = [{name: play.seconds() for name, play in plays.items()} for _ in range(rounds)]
    return {name: statistics.median(turn[name] for turn in turns) for name in plays}


def at_most(work: str, seconds: float, beside: float, factor: float) -> Row:
    measured = f"{seconds:.1f} s beside {beside:.1f} s: {seconds / beside:.1f}x"
    return Row(work, measured, f"at most {factor:g}x", seconds <= factor * beside)

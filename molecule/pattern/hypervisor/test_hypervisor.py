"""Straight after a guest's remediation, before a pod makes the kernel load modules."""

import json
from pathlib import Path

from lab.machine import Machine
from pattern.state import kernel_state


def test_the_hypervisors_kernel_is_untouched(notes: Path) -> None:
    state = kernel_state(Machine())
    assert "/host.swap" in state
    assert "net.ipv4.ip_forward = 0" in state
    assert state == json.loads((notes / "vm_kernel.json").read_text())

"""What to type for a finding: the playbook that fixes it, its own steps, or else where to look."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.command import AUDIT, Command, on_controller, remediate
from ..model.findings import Finding
from ..node.commands import Spelled, can_run, spell
from ..node.node import SYSTEM, Node


def commands_for(parts: Sequence[Finding], findings: Sequence[Finding], node: Node) -> list[Spelled]:
    """`parts` have one id. Those that follow from another fault take its commands."""
    deeper = [each for part in parts for each in findings if each.rule is part.fix.follows_from and each.blocks_now]
    own = [part for part in (*deeper, *parts) if not part.fix.follows_from]
    words = dict.fromkeys(word for part in own for word in part.fix.needs)
    commands = [remediate(*words)] if any(part.fix.remedies for part in own) else []
    for part in own:
        commands += [each for each in _steps(part, node) if each not in commands]
    looks = [each for part in (*own, *parts)[:1] for each in part.rule.commands if can_run(each, node)]
    return spell(commands or looks or [AUDIT], node)


def _steps(finding: Finding, node: Node) -> Sequence[Command]:
    """Half of a procedure can be worse than none."""
    is_guest = node.intent.hypervisor and node.has(SYSTEM) and node.container == "lxc"
    if finding.fix.where == "host" and is_guest:
        return [on_controller("{container_host} --check"), on_controller("{container_host}")]
    return finding.fix.commands if all(can_run(each, node) for each in finding.fix.commands) else ()

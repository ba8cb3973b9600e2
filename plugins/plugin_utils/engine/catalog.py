"""All that the topics declare. Nothing lists them: each declaration is found by its type."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from ..model.rule import Rule, Stage
from ..node import access
from ..node.check import Check

T = TypeVar("T")

_TOPICS = Path(__file__).parents[1] / "topics"


def namespaces(pattern: str) -> Iterator[dict[str, Any]]:
    for file in sorted(_TOPICS.glob(pattern)):
        yield vars(import_module(".".join(("..topics", *file.relative_to(_TOPICS).with_suffix("").parts)), __package__))


def declared(kind: type[T], pattern: str = "*/*.py") -> list[T]:
    """Return them by topic, by file, and then as they stand there."""
    found = (value for names in namespaces(pattern) for value in names.values() if isinstance(value, kind))
    return list({id(value): value for value in found}.values())


def _by_id(rules: list[Rule]) -> dict[str, Rule]:
    by_id: dict[str, Rule] = {}
    for rule in sorted(rules, key=lambda rule: rule.stage):
        if by_id.setdefault(rule.id, rule) is not rule:
            raise ValueError(f"{rule.id} is declared twice")
    return by_id


RULES = _by_id([*access.RULES, *declared(Rule, "*/rules.py")])
"""The deepest cause first."""
NOTHING_CHECKED = tuple(rule.id for rule in RULES.values() if rule.stage is Stage.ACCESS)
_ALL_CHECKS: list[Check[Any]] = declared(Check)
CHECKS = tuple(check for check in _ALL_CHECKS if not check.preflight_only and not check.reboot_only)
INSTALL_CHECKS = tuple(check for check in _ALL_CHECKS if check.preflight_only)
REBOOT_CHECKS = tuple(check for check in _ALL_CHECKS if check.reboot_only)
_DEPTH = {finding_id: depth for depth, finding_id in enumerate(RULES)}


def depth(finding_id: str) -> int:
    return _DEPTH[finding_id]


def topic_of(finding_id: str) -> str:
    return finding_id.partition(".")[0]

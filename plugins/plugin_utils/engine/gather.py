"""Turns a node's raw answers into facts."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ..model.errors import Undecidable
from ..model.rule import Stage
from ..node.check import Check
from ..node.gather import add_section, gather_shared, note_unknown
from ..node.node import Facts, Node
from ..node.survey import Pending, Survey
from .catalog import CHECKS

_NODE_SIDE = Path(__file__).parents[2] / "module_utils"
GUESSES = ["survey.guess", *sorted(f"topics.{file.parent.name}.guess" for file in _NODE_SIDE.glob("topics/*/guess.py"))]
"""The files with which a node guesses the questions that rest on its first answers."""


def gather_facts(survey: Survey, kubelet_wait: float = 0, further: Iterable[Check[Any]] = ()) -> Facts:
    try:
        facts = gather_shared(survey, kubelet_wait)
    except Pending:
        _ask_early(survey)
        raise
    node = Node(facts)
    for check in (*CHECKS, *further):
        try:
            if concerns(check, node):
                add_section(facts, check.name, partial(check.gather, survey, node))
        except Undecidable as error:
            note_unknown(facts, check.name, error)
    return facts


def concerns(check: Check[Any], node: Node) -> bool:
    """What a kubelet needs is nothing to a controller that is meant to have none."""
    if node.is_bare_controller and not (check.preflight_only or check.reboot_only):
        return any(rule.stage is Stage.CONTROL_PLANE for rule in check.rules) and check.applies(node)
    return check.applies(node)


def _ask_early(survey: Survey) -> None:
    """The questions that rest on no fact go into the first round, and need no guess."""
    node = Node(Facts(sections={}, unknown={}))
    for check in CHECKS:
        with contextlib.suppress(Pending, Undecidable):
            if check.applies(node):
                check.gather(survey, node)

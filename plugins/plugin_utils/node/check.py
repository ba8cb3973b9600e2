"""What a topic declares beside its rules. The catalog finds each by its type."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from ..model.findings import Finding, Installer
from ..model.rule import Rule
from .node import Node, Section
from .survey import Survey

F = TypeVar("F")


@dataclass(frozen=True)
class Check(Section[F], Generic[F]):
    """What to ask a node, and how to judge the answer."""

    rules: tuple[Rule, ...]
    gather: Callable[[Survey, Node], F]
    """Returns plain data with no secret and no raw file. Its node has no intent: facts do not depend on one."""
    check: Callable[[F, Node], Iterable[Finding]]
    """A pure function."""
    applies: Callable[[Node], bool] = lambda node: True
    """Where false, nothing is gathered, and the rules neither fail nor pass. It too must not depend on intent."""
    preflight_only: bool = False
    reboot_only: bool = False


class UnderKubespray(NamedTuple):
    """What a run of Kubespray does with a fault. Without this, or for None, the fault stays."""

    rules: tuple[Rule, ...]
    outcome: Callable[[Finding, Node], Installer | None]


def no_facts(survey: Survey, node: Node) -> None:
    """The gathering of a check that needs only what all topics share."""

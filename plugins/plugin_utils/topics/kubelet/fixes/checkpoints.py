"""Sets aside the checkpoints on which the kubelet would exit. Their backups are in the undo folder."""

from __future__ import annotations

from collections.abc import Sequence

from ....model.errors import Refused
from ....node.kubelet.facts import kubelet_facts
from ....node.node import Facts, Node
from ....node.procedure import FixSession, ModuleResult, Procedure
from ..checkpoints import gather, unfit
from ..rules import SET_CHECKPOINTS_ASIDE
from .edit import KubeletEdit


def set_aside(
    session: FixSession, files: Sequence[str] | None = None, restart: bool = False, alone: bool = False
) -> ModuleResult:
    edit = KubeletEdit.begin(session, edits_settings=False)
    node = Node(Facts(sections={"kubelet": kubelet_facts(edit.kubelet)}, unknown={}))
    facts = session.ask(lambda survey: gather(survey, node))
    names = [name for name in unfit(facts, node) if files is None or name in files]
    if names and node.kubelet_is_running and not restart:
        raise Refused("the running kubelet would write the same checkpoint again; pass restart, or stop it first")
    for name in names:
        path = facts["files"][name]["path"]
        edit.read(path)
        edit.after[path] = None
    return edit.apply("set aside", restart, alone, cures=names)


PROCEDURE = Procedure(SET_CHECKPOINTS_ASIDE, set_aside)

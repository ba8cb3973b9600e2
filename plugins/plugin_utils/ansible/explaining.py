"""The base of the actions that explain logs."""

from __future__ import annotations

import json
from collections.abc import Iterable

from ..engine.explain.printing import render
from ..engine.explain.verdict import explain_all
from ..logs.sources import Source, UnusableLog
from ..model.intent import Intent
from ..node.procedure import ModuleResult
from ..report.files import report_directory, write_whole
from ..report.printable import printable
from .action import NodeAction
from .terminal import say


class ExplainAction(NodeAction):
    def sources(self) -> Iterable[Source]:
        raise NotImplementedError

    def intent(self) -> Intent | None:
        return None

    def explain(self, heading: str, file_name: str) -> ModuleResult:
        try:
            verdict = explain_all(self.sources(), self.intent())
        except UnusableLog as error:
            return {"failed": True, "msg": str(error)}
        say("\n".join(map(printable, (heading + render(verdict)).split("\n"))))
        if directory := report_directory(self.arguments["report_dir"], "report_dir (kubeready_report_dir)"):
            write_whole(directory / file_name, json.dumps(verdict, indent=2) + "\n")
        return {"changed": False, **verdict}

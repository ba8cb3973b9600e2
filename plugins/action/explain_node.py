"""Explains a node's own logs."""

from __future__ import annotations

from typing import Any, ClassVar
from urllib.parse import quote

from ..module_utils.node.logs import probe_logs
from ..plugin_utils.ansible.explaining import ExplainAction
from ..plugin_utils.logs.sources import Source, UnusableLog, of_text
from ..plugin_utils.model.intent import Intent
from ..plugin_utils.node.procedure import ModuleResult


class ActionModule(ExplainAction):
    ARGUMENTS: ClassVar[dict[str, Any]] = {"report_dir": {"type": "path"}}

    def perform(self) -> ModuleResult:
        return self.explain(f"{self.host_name}: ", f"explain-{quote(self.host_name, safe='')}.json")

    def intent(self) -> Intent:
        return self.addressed(Intent())

    def sources(self) -> list[Source]:
        logs = self.session().ask(lambda survey: survey.ask(probe_logs))
        if not any(text for name, text in logs.items() if name != "kernel"):
            raise UnusableLog(
                "this host has no log of Kubernetes since its boot, or shows it only to root: try --become"
            )
        return [of_text(text, name) for name, text in logs.items()]

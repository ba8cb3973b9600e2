"""Explains a log file on the controller, and prints the verdict as plain lines."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, ClassVar

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..plugin_utils.logs.decoding import UnusableLog, read_file
from ..plugin_utils.logs.printing import render
from ..plugin_utils.logs.verdict import explain


class ActionModule(ActionBase):
    _requires_connection = False
    ARGUMENTS: ClassVar[dict[str, Any]] = {"path": {"type": "path", "required": True}, "report_dir": {"type": "path"}}

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        arguments = self.validate_argument_spec(self.ARGUMENTS)[1]
        path, report_dir = arguments["path"], arguments["report_dir"]
        if not path:
            return {"failed": True, "msg": "Name the log to explain: -e kubeready_log_file=kubelet.log"}
        try:
            verdict = explain(read_file(str(path)))
        except UnusableLog as error:
            return {"failed": True, "msg": str(error)}
        Display().display(render(verdict))
        if report_dir:
            try:
                _save(verdict, Path(report_dir))
            except OSError as error:
                return {"failed": True, "msg": f"explain.json cannot be written in {report_dir}: {error.strerror}"}
        return {"changed": False, **verdict}


def _save(verdict: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".explain.json.{os.getpid()}"
    try:
        draft.write_text(json.dumps(verdict, indent=2) + "\n", encoding="utf-8")
        draft.replace(folder / "explain.json")
    finally:
        draft.unlink(missing_ok=True)

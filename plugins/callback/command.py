# Copyright (c) The kubeready.node maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: command
type: stdout
short_description: Internal. The output of the command kubeready
version_added: 1.1.0
description:
  - Prints no banners, and of the errors only those that the summary lacks. On a terminal it counts the hosts done.
author: The kubeready.node maintainers
options:
  result_file:
    description: Where to leave the report and the hosts' statuses for the command, as JSON.
    type: path
    required: true
    env:
      - name: KUBEREADY_RESULT_FILE
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from ansible.plugins.callback import CallbackBase

from ..plugin_utils.ansible.action import store_of_this_run
from ..plugin_utils.ansible.private import TaskEnd, show_warnings
from ..plugin_utils.fleet.collected import Collected
from ..plugin_utils.report.files import report_of
from ..plugin_utils.report.outlook import outlook
from ..plugin_utils.report.printable import printable


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "kubeready.node.command"

    def __init__(self) -> None:
        super().__init__()
        self._play, self._host_count = "", 0
        self._done = Counter[tuple[str, str]]()
        self._errors: dict[str, str] = {}

    def v2_playbook_on_play_start(self, play: Any) -> None:
        # Our plays have a pattern for each host, and start again for each batch.
        self._play, self._host_count = play.name, len(play.hosts)

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self._count(task)

    def v2_runner_on_ok(self, result: Any) -> None:
        _, task, returned = TaskEnd.of(result)
        show_warnings(self, returned)
        self._count(task, ended=1)

    v2_runner_on_skipped = v2_runner_on_ok

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.v2_runner_on_ok(result)
        host, task, returned = TaskEnd.of(result)
        if returned.get("is_verdict"):
            self._errors.pop(host, None)
        elif not ignore_errors:
            self._errors.setdefault(host, f"{host}: " * (not task.run_once) + str(returned.get("msg")))

    v2_runner_on_unreachable = v2_runner_on_failed

    def v2_on_file_diff(self, result: Any) -> None:
        host, _, returned = TaskEnd.of(result)
        if text := (returned.get("diff") or {}).get("prepared"):
            _status_line("")
            self._display.display(printable(f"{host}:"), color="bright gray")
            for line in text.splitlines():
                self._display.display(printable(line), color={"+": "green", "-": "red"}.get(line[:1]))
            self._display.display("")

    def v2_playbook_on_stats(self, stats: Any) -> None:
        _status_line("")
        for host, error in self._errors.items():
            if stats.failures.get(host) or stats.dark.get(host):
                self._display.display(printable(f"Error: {error}"), color="red", stderr=True)
        collected = Collected(store_of_this_run())
        if entries := collected.stored.get() or collected.whole_run():
            result = {"report": report_of(entries), "statuses": list(map(outlook, entries.values()))}
            Path(self.get_option("result_file")).write_text(json.dumps(result))

    def _count(self, task: Any, ended: int = 0) -> None:
        """A task that is, or may be, delegated is brief, or prints."""
        self._done[key := (self._play, task.name)] += ended
        _status_line("" if task.delegate_to else f"{task.name}: {self._done[key]}/{self._host_count}")


def _status_line(text: str) -> None:
    """The cursor goes back to the start of the line, so that whatever is printed next takes its place."""
    if sys.stderr.isatty():
        print(f"\x1b[K{text}", end="\r", file=sys.stderr, flush=True)

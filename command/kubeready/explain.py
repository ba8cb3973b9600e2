"""`kubeready explain`. A log is read in this process, since Ansible alone takes a second to start."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import click

from .exits import Exit, WrongInput, exit_for
from .playbooks import JSON
from .reach import Reach, with_reach
from .runner import AnsibleCommand, run_playbook


@click.command(cls=AnsibleCommand)
@click.argument("logs", nargs=-1, metavar="[FILE]...")
@click.option("-H", "--host", "hosts", multiple=True, metavar="HOST", help="Read this node's own logs.")
@JSON
@with_reach
def explain(logs: Sequence[str], as_json: bool, reach: Reach, passed_on: Sequence[str]) -> None:
    """Name the cause from a log.

    It reads files, folders, standard input or the nodes' own logs. With none of them, it reads this machine's.
    """
    if logs and reach.names_any_host:
        raise click.UsageError("name log files or hosts, not both")
    if reach.names_any_host or (not logs and sys.stdin.isatty()):
        sys.exit(_explain_nodes(reach, passed_on, as_json))
    sys.exit(_explain_logs(logs, as_json))


def _explain_logs(paths: Sequence[str], as_json: bool) -> Exit:
    from ansible_collections.kubeready.node.plugins.plugin_utils.engine.explain.printing import render
    from ansible_collections.kubeready.node.plugins.plugin_utils.engine.explain.verdict import explain_all
    from ansible_collections.kubeready.node.plugins.plugin_utils.logs.sources import UnusableLog, of_paths, of_pipe
    from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
    from ansible_collections.kubeready.node.plugins.plugin_utils.report.printable import printable

    try:
        sources = [of_pipe(sys.stdin.buffer)] if set(paths) <= {"-"} else of_paths(list(paths))
        verdict = explain_all(sources, Intent(by_command=True))
    except UnusableLog as error:
        raise WrongInput(printable(str(error))) from None
    status = _status(verdict)
    if as_json:
        click.echo(json.dumps(verdict, indent=2))
    else:
        headline, *details = map(printable, render(verdict).split("\n"))
        color = {"blocked": "red", "unknown": "yellow", "ready": "green"}[status]
        click.echo("\n".join([click.style(headline, fg=color), *details]))
    return exit_for([status], has_failed=False)


def _explain_nodes(reach: Reach, passed_on: Sequence[str], as_json: bool) -> Exit:
    with tempfile.TemporaryDirectory() as folder:
        variables = {"hosts": reach.chosen, "report_dir": folder}
        outcome = run_playbook("explain", [*reach.arguments(), *passed_on], variables, is_quiet=as_json)
        verdicts = {
            unquote(file.stem.removeprefix("explain-")): json.loads(file.read_text())
            for file in sorted(Path(folder).glob("explain-*.json"))
        }
    if as_json:
        click.echo(json.dumps(verdicts, indent=2))
    unread = [*outcome.statuses, *["unknown"] * outcome.has_failed]
    return exit_for([*map(_status, verdicts.values()), *unread], has_failed=False)


def _status(verdict: Mapping[str, Any]) -> str:
    return "blocked" if verdict["cause"] else "ready" if verdict["works"] else "unknown"

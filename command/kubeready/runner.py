"""Runs one of the collection's playbooks, with the Ansible and the collection that were installed with this command."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from ansible_collections.kubeready.node import plugins

_COLLECTIONS = Path(next(iter(plugins.__path__))).parents[3]


class AnsibleCommand(click.Command):
    """Takes Ansible's `-e`, and keeps what follows `--` for ansible-playbook."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "epilog": "What follows -- goes to ansible-playbook."})
        self.params.append(
            click.Option(["-e", "--extra-vars"], multiple=True, metavar="NAME=VALUE", help="Set any variable.")
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        # An unset shell variable must not turn `--only` into all fixes, or `--run-id` into the latest run.
        for name, value in ctx.params.items():
            if "" in (value if isinstance(value, tuple) else (value,)):
                raise click.UsageError(f"{name.replace('_', '-')} is given, and empty", ctx)
        extra_vars = (f"--extra-vars={text}" for text in ctx.params.pop("extra_vars"))
        ctx.params["passed_on"] = [*extra_vars, *args[end + 1 :]]
        return rest


@dataclass(frozen=True)
class Outcome:
    has_failed: bool
    statuses: Sequence[str] = ()
    report: Mapping[str, Any] | None = None


def run_playbook(name: str, arguments: Sequence[str], variables: Mapping[str, Any], is_quiet: bool) -> Outcome:
    """`variables` lack their prefix `kubeready_`."""
    for own in (f"kubeready_{key}" for key, value in variables.items() if value):
        if any(re.search(rf"\b{own}\b", argument) for argument in arguments):
            raise click.UsageError(f"the command sets {own} itself: give it as a HOST or an option, and not with -e")
    given = ", ".join(f"kubeready_{key}: {_untemplated(value)}" for key, value in variables.items() if value)
    # With -P, a folder named ansible in the working directory is not imported.
    playbook = [sys.executable, "-P", "-m", "ansible.cli.playbook", f"kubeready.node.{name}"]
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        exit_code = _run_to_its_end(
            [*playbook, *arguments, f"--extra-vars={{{given}}}"], _environment(result), is_quiet
        )
        return Outcome(exit_code != 0, **(json.loads(result.read_text()) if result.exists() else {}))


def _untemplated(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_untemplated, value))}]"
    return f"!unsafe {json.dumps(str(value), ensure_ascii=False)}"


def _environment(result: Path) -> dict[str, str]:
    from ansible import constants

    # Ours comes first, or a copy from ansible-galaxy would take its place.
    collections = [str(_COLLECTIONS), *constants.COLLECTIONS_PATHS]  # type: ignore[attr-defined]
    return {
        # Else a mistyped host or inventory, among several, would leave the rest to say "ready".
        "ANSIBLE_HOST_PATTERN_MISMATCH": "error",
        "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
        # ansible-core prints this warning of cryptography's on every start.
        "PYTHONWARNINGS": "ignore:DSA is deprecated",
        **os.environ,
        "ANSIBLE_COLLECTIONS_PATH": os.pathsep.join(collections),
        "ANSIBLE_STDOUT_CALLBACK": "kubeready.node.command",
        "KUBEREADY_RESULT_FILE": str(result),
    }


def _run_to_its_end(command: Sequence[str], environment: Mapping[str, str], is_quiet: bool) -> int:
    """Ansible is never killed in the middle of a fix, nor left running: it gets the signals, and ends itself."""
    # It would hang on a pipe whose reader has left, as `head` does.
    stdout = None if sys.stdout.isatty() and not is_quiet else subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdout=stdout) as ansible:
        # The terminal sends it Ctrl-C too.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        signal.signal(signal.SIGTERM, lambda number, frame: ansible.terminate())
        printed, _ = ansible.communicate()
    if printed and not is_quiet:
        click.echo(printed, nl=False)
    return ansible.returncode

"""A subcommand for each playbook. An option sets the `kubeready_` variable of its name."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from .exits import Exit, exit_for
from .reach import Reach, with_reach
from .runner import AnsibleCommand, run_playbook

HOSTS = click.argument("hosts", nargs=-1, metavar="[HOST]...")
JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
_REPORT_DIR = click.option("-o", "--report-dir", metavar="FOLDER", help="Write the report there, in every format.")
_TARGET = click.option("-t", "--target-version", metavar="1.35", help="Also judge for this Kubernetes version.")
_BASELINE = click.option("--baseline", metavar="REPORT", help="Say what is new and gone since this report.json.")
_FAIL_ON = click.option(
    "--fail-on",
    type=click.Choice(["never", "blocker", "warning", "new"]),
    help="What makes the exit code other than 0.",
)
_TRIAL = click.option("--trial", is_flag=True, help="Start one throw-away pod, as proof.")
_KUBECONFIG = click.option("--kubeconfig", metavar="PATH", help="For a drain, the wait for Ready and the trial pod.")
_PLAN = click.option("--plan", "--check", is_flag=True, help="Show what would change, and change nothing.")
_ALLOW = click.option("--allow", multiple=True, metavar="WORDS", help="Consent, such as restart,drain.")
_ONLY = click.option("--only", multiple=True, metavar="IDS", help="Fix these findings or topics alone.")
_SKIP = click.option("--skip", multiple=True, metavar="IDS", help="Leave these findings or topics.")


@click.command(cls=AnsibleCommand)
@HOSTS
@_TARGET
@_TRIAL
@_KUBECONFIG
@_BASELINE
@_FAIL_ON
@_REPORT_DIR
@JSON
@with_reach
def audit(**options: Any) -> None:
    """Say whether nodes work, and if not, why. With no host, audit this machine."""
    _look("audit", **options)


@click.command(cls=AnsibleCommand)
@HOSTS
@_TARGET
@_FAIL_ON
@_REPORT_DIR
@JSON
@with_reach
def preflight(**options: Any) -> None:
    """Say whether an install would succeed."""
    _look("preflight", **options)


@click.command("reboot-check", cls=AnsibleCommand)
@HOSTS
@_FAIL_ON
@_REPORT_DIR
@JSON
@with_reach
def reboot_check(**options: Any) -> None:
    """Say whether nodes would come back from a reboot."""
    _look("reboot_check", **options)


@click.command(cls=AnsibleCommand)
@HOSTS
@click.option("-d", "--bundle-dir", default="bundles", show_default=True, metavar="FOLDER", help="Write them there.")
@JSON
@with_reach
def collect(**options: Any) -> None:
    """Save a scrubbed bundle of each node. Exits with 0 if each has one."""
    _look("collect", is_its_own_judge=True, **options)


@click.command(cls=AnsibleCommand)
@HOSTS
@_PLAN
@_ALLOW
@_ONLY
@_SKIP
@_TARGET
@_TRIAL
@_KUBECONFIG
@_REPORT_DIR
@JSON
@with_reach
def fix(**options: Any) -> None:
    """Fix nodes, a canary first, and verify. For this machine, name localhost."""
    _change("remediate", **options)


@click.command("container-host", cls=AnsibleCommand)
@HOSTS
@_PLAN
@_ALLOW
@_ONLY
@_SKIP
@_KUBECONFIG
@_REPORT_DIR
@JSON
@with_reach
def container_host(**options: Any) -> None:
    """Do on their hypervisors what these LXC guests need."""
    _change("container_host", **options)


@click.command(cls=AnsibleCommand)
@HOSTS
@click.option("--run-id", metavar="ID", help="The run to undo. By default, each host's latest.")
@_PLAN
@_ALLOW
@_KUBECONFIG
@_REPORT_DIR
@JSON
@with_reach
def rollback(**options: Any) -> None:
    """Undo a fix. Exits with 0 if that went well, though the fault is back."""
    _change("rollback", is_its_own_judge=True, **options)


@click.command(cls=AnsibleCommand)
@click.argument("reports", nargs=-1, required=True, metavar="REPORT...")
@_BASELINE
@_FAIL_ON
@_REPORT_DIR
@JSON
def merge(**options: Any) -> None:
    """Make one report of several files or folders."""
    _read("merge", **options)


@click.command(cls=AnsibleCommand)
@click.argument("bundle_dir", metavar="BUNDLE|FOLDER")
@_TARGET
@_BASELINE
@_FAIL_ON
@_REPORT_DIR
@JSON
def replay(**options: Any) -> None:
    """Judge saved bundles, with no node."""
    _read("replay", **options)


COMMANDS = (audit, fix, rollback, preflight, reboot_check, container_host, collect, replay, merge)


def _read(playbook: str, passed_on: Sequence[str], **options: Any) -> NoReturn:
    _run(playbook, ["--inventory=localhost,", *passed_on], **options)


def _look(playbook: str, reach: Reach, passed_on: Sequence[str], **options: Any) -> NoReturn:
    _run(playbook, [*reach.arguments(), *passed_on], hosts=reach.chosen, **options)


def _change(playbook: str, reach: Reach, passed_on: Sequence[str], plan: bool, **options: Any) -> NoReturn:
    if not reach.names_any_host:
        raise click.UsageError("name the hosts to change: a HOST, -i INVENTORY, or localhost for this machine")
    _look(playbook, reach, [*("--check", "--diff") * plan, *passed_on], **options)


def _run(
    playbook: str, arguments: Sequence[str], as_json: bool, is_its_own_judge: bool = False, **variables: Any
) -> NoReturn:
    outcome = run_playbook(playbook, arguments, variables, is_quiet=as_json)
    if as_json and outcome.report:
        click.echo(json.dumps(outcome.report, indent=2))
    if outcome.report and not outcome.has_failed and (is_its_own_judge or variables.get("fail_on")):
        sys.exit(Exit.READY)
    sys.exit(exit_for(outcome.statuses, outcome.has_failed))

"""Gathers the subcommands."""

from __future__ import annotations

import click

from . import playbooks
from .explain import explain
from .why import why


@click.group(
    commands=[*playbooks.COMMANDS, explain, why],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    epilog="Exit codes: 0 ready, 1 blocked or failed, 2 wrong input or no result, 3 unknown or unreachable.",
)
@click.version_option(package_name="kubeready")
def main() -> None:
    """Name why a kubelet will not start or run pods, and fix it."""


if __name__ == "__main__":
    main(prog_name="kubeready")

"""Which hosts are meant, and how Ansible gets at them."""

from __future__ import annotations

import functools
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import click

_CHOOSES_HOSTS = re.compile(r"-[il]|--inv|--lim")
_OPTIONS = (
    click.option("-i", "--inventory", multiple=True, metavar="PATH", help="Ansible's inventory."),
    click.option("-l", "--limit", metavar="PATTERN", help="Only these of its hosts."),
    click.option("-u", "--user", metavar="NAME", help="Log in as this user."),
    click.option("-c", "--connection", metavar="NAME", help="Ansible's connection plugin."),
    click.option("-f", "--forks", type=click.IntRange(min=1), metavar="N", help="Work on this many hosts at once."),
    click.option("--become/--no-become", default=True, help="Become root, as with sudo. On by default."),
    click.option("-K", "--ask-become-pass", is_flag=True, help="Ask for sudo's password."),
)


@dataclass(frozen=True)
class Reach:
    hosts: Sequence[str]
    inventory: Sequence[str]
    limit: str | None
    user: str | None
    connection: str | None
    forks: int | None
    become: bool
    ask_become_pass: bool

    @property
    def names_any_host(self) -> bool:
        return bool(self.hosts or self.inventory or self.limit)

    @property
    def is_this_machine(self) -> bool:
        return not self.inventory and not self.limit and set(self.hosts) <= {"localhost"}

    @property
    def chosen(self) -> Sequence[str]:
        return ["localhost"] if self.is_this_machine else self.hosts

    def arguments(self) -> list[str]:
        values = {"limit": self.limit, "user": self.user, "connection": self.connection, "forks": self.forks}
        return [
            *self._sources(),
            *(f"--{name}={value}" for name, value in values.items() if value),
            *("--become",) * self.become,
            *("--ask-become-pass",) * self.ask_become_pass,
        ]

    def _sources(self) -> list[str]:
        if self.inventory:
            return [f"--inventory={source}" for source in self.inventory]
        if self.is_this_machine:
            python = json.dumps({"ansible_python_interpreter": sys.executable})
            return ["--inventory=localhost,", "--connection=local", f"--extra-vars={python}"]
        if self.hosts and not _has_configured_inventory():
            return [f"--inventory={','.join(self.hosts)},"]
        return []


def with_reach(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them over as `reach`. The command declares `hosts` itself."""

    @functools.wraps(command)
    def bundled(**options: Any) -> None:
        reach = Reach(**{field.name: options.pop(field.name) for field in fields(Reach)})
        if reach.is_this_machine and any(map(_CHOOSES_HOSTS.match, options.get("passed_on", ()))):
            raise click.UsageError("give -i and --limit ahead of --, or only this machine would be judged")
        command(reach=reach, **options)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), bundled)


def _has_configured_inventory() -> bool:
    from ansible import constants

    return any(map(os.path.exists, constants.DEFAULT_HOST_LIST))  # type: ignore[attr-defined]

"""`kubeready why`: a finding's entry of the manual."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Mapping
from typing import Any

import click

from .exits import WrongInput
from .playbooks import JSON

_HEADINGS = {"sees": "What you see", "why": "Why", "advice": "What to do", "fine_print": "Fine print"}


@click.command()
@click.argument("name", required=False, metavar="[ID | TOPIC]")
@JSON
def why(name: str | None, as_json: bool) -> None:
    """Say what a finding means, and what to do. For a topic, or with no name, list the ids."""
    entries, name = _entries(), (name or "").lower()
    chosen = [entry for key, entry in entries.items() if name in ("", key, key.partition(".")[0])]
    if not chosen:
        hint = "".join(f" Did you mean {match}?" for match in difflib.get_close_matches(name, entries, n=1))
        raise WrongInput(f"{name!r} is no finding id or topic.{hint} `kubeready why` lists them.")
    if as_json:
        click.echo(json.dumps(entries.get(name, chosen), indent=2))
    else:
        click.echo(_page(entries[name]) if name in entries else "\n".join(map(_headline, chosen)))


def _entries() -> dict[str, dict[str, Any]]:
    from ansible_collections.kubeready.node.plugins.plugin_utils.engine.catalog import RULES
    from ansible_collections.kubeready.node.plugins.plugin_utils.model.command import remediate
    from ansible_collections.kubeready.node.plugins.plugin_utils.model.intent import Intent
    from ansible_collections.kubeready.node.plugins.plugin_utils.node.commands import spell
    from ansible_collections.kubeready.node.plugins.plugin_utils.node.node import Node

    node = Node.unseen(Intent(by_command=True))
    return {
        rule.id: {
            "id": rule.id,
            "title": _plain(rule.doc.title),
            "sees": _plain(rule.doc.sees),
            "why": _plain(rule.doc.why),
            "advice": _plain(rule.advice.text),
            "commands": spell([*rule.commands, *[remediate(*rule.advice.needs)] * bool(rule.fixers)], node),
            "fine_print": _plain(f"{rule.doc.rule} {rule.doc.fix}"),
        }
        for rule in RULES.values()
    }


def _plain(markdown: str) -> str:
    """Put it on one line, and leave of each link its text."""
    return re.sub(r"\[([^]]+)]\([^)]+\)", r"\1", " ".join(markdown.split()))


def _headline(entry: Mapping[str, Any]) -> str:
    return f"{click.style(entry['id'], bold=True)}: {entry['title']}"


def _page(entry: Mapping[str, Any]) -> str:
    lines = [_headline(entry)]
    for key, heading in _HEADINGS.items():
        lines += ["", click.style(heading, bold=True), click.wrap_text(entry[key], 100, "  ", "  ")]
        if key == "advice":
            lines += [f"    $ {each['command']}" for each in entry["commands"]]
    return "\n".join(lines)

"""A bundle's inside: all that a verdict rests on."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from ...engine.options import target_version
from ...engine.waivers import read_waivers
from ...model.errors import BadInput
from ...model.intent import Intent
from ...node.node import Node
from .scrubbing import scrubbed, without_named_secrets

FORMAT = 1
NAME = "bundle.json"
# How the controller reaches the node stays out, so that no bundle can put options into a command that we suggest.
_AS_THEY_ARE = (
    "host_name",
    "proxy_mode",
    "network_plugin",
    "hypervisor",
    "in_kubespray_groups",
    "variables",
    "waivers",
)
_SETS = ("unreadable", "groups")


class Bundle(NamedTuple):
    node: Node
    collected_at: str


def dump(bundle: Bundle) -> bytes:
    intent = bundle.node.intent
    stored = {name: getattr(intent, name) for name in _AS_THEY_ARE} | {
        name: sorted(getattr(intent, name)) for name in _SETS
    }
    stored["variables"] = without_named_secrets(intent.variables)
    stored["target"] = intent.target and str(intent.target)
    content = {"format": FORMAT, "collected_at": bundle.collected_at, "intent": stored, "facts": bundle.node.facts}
    return json.dumps(scrubbed(content), indent=1).encode()


def load(files: Mapping[str, bytes]) -> Bundle:
    """Content of the wrong shape raises whatever it trips up."""
    if NAME not in files:
        raise BadInput(f"it has no {NAME}")
    content = json.loads(files[NAME])
    if content["format"] != FORMAT:
        raise BadInput(f"it has format {content['format']!r:.20}, and this release reads format {FORMAT}")
    collected_at = f"{datetime.fromisoformat(content['collected_at']):%FT%TZ}"
    return Bundle(Node(content["facts"], _intent(content["intent"])), collected_at)


def _intent(stored: dict[str, Any]) -> Intent:
    # In a command that we suggest, a name with a leading dash would be an option.
    if not isinstance(stored["host_name"], str) or stored["host_name"][:1] in ("", "-"):
        raise BadInput("it names no host")
    fields: dict[str, Any] = {name: stored[name] for name in _AS_THEY_ARE}
    fields.update({name: frozenset(stored[name]) for name in _SETS})
    fields["waivers"] = read_waivers([{"id": key, **waiver} for key, waiver in stored["waivers"].items()])
    return Intent(target=target_version(stored["target"]), **fields)

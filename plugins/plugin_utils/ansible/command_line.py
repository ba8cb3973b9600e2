"""Refuses command lines on which Ansible would, in silence, do less than was asked."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ..model.errors import BadInput
from .private import command_line_option, split_args

_OUR_PLAYBOOKS = Path(__file__).parents[3] / "playbooks"


def refuse_stray_words(extra_vars: Iterable[str]) -> None:
    """In `-e 'kubeready_allow=restart, drain'` the value ends at the space, and Ansible drops the rest."""
    for text in (text for text in extra_vars if not text.startswith(("@", "{", "["))):
        assignment = ""
        for word in filter(None, map(str.strip, split_args(text))):
            if re.match(r"\w+=", word):
                assignment = word
            elif assignment.startswith("kubeready_"):
                name = assignment.partition("=")[0]
                raise BadInput(
                    f"-e {name}: a space ends the value, so '{word}' would be lost. Leave the space out, or quote the"
                    f" value within the argument: -e '{name}=\"...\"'"
                )


def refuse_tags() -> None:
    """Where a playbook of the user's imports ours, tags are the user's way to leave ours out."""
    names = command_line_option("args")
    is_ours = all(name.startswith("kubeready.node.") or _OUR_PLAYBOOKS.samefile(Path(name).parent) for name in names)
    wanted, skipped = set(command_line_option("tags")), set(command_line_option("skip_tags"))
    if is_ours and (wanted.isdisjoint({"all", "untagged"}) or skipped & {"all", "untagged"}):
        raise BadInput(
            "this playbook has no tags, so --tags or --skip-tags would leave all its work out. Choose hosts with"
            " --limit, and fixes with kubeready_only"
        )


def why_tags_skip_us() -> str | None:
    if skipped := {"always", "tagged"} & set(command_line_option("skip_tags")):
        return f"under --skip-tags {min(skipped)}, kubeready.node cannot choose its hosts, and would check none"
    return None

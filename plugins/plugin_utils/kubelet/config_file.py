"""One kubelet configuration file, YAML or JSON, read as the kubelet reads it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

_MOST_NODES = 100_000


class ConfigFileError(Exception):
    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class ConfigFile(NamedTuple):
    settings: dict[str, Any]
    lines: dict[str, int]
    """The line of each dotted key."""


def parse(content: bytes) -> ConfigFile:
    if not content:
        raise ConfigFileError("the file is empty")
    loader = None
    try:
        loader = yaml.SafeLoader(_without_json_tabs(content))
        # The kubelet reads the first document and ignores the rest.
        root = loader.get_node() if loader.check_node() else None
        if not isinstance(root, yaml.MappingNode):
            raise ConfigFileError("the file holds no settings")
        lines = {key: node.start_mark.line + 1 for key, node, _ in entries(root)}
        settings = loader.construct_document(root)
        return ConfigFile(json.loads(json.dumps(settings, default=str, skipkeys=True)), lines)
    except yaml.MarkedYAMLError as error:
        # Not str(error), which quotes the line, and the line may hold a credential.
        mark = error.problem_mark
        raise ConfigFileError(f"not valid YAML: {error.problem}", mark.line + 1 if mark else None) from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise ConfigFileError("not valid YAML: a byte that is not UTF-8 text", line) from None
    except (RecursionError, ValueError) as error:
        raise ConfigFileError(f"not valid YAML: {type(error).__name__}") from None


def entries(root: yaml.MappingNode) -> Iterator[tuple[str, yaml.Node, yaml.Node]]:
    """Yield each dotted key with its key node and value node. Aliases count each time, which stops an alias bomb."""
    stack: list[tuple[str | None, yaml.Node]] = [("", root)]
    for _ in range(_MOST_NODES):
        if not stack:
            return
        prefix, node = stack.pop()
        if isinstance(node, yaml.SequenceNode):
            stack += [(None, item) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                is_named = prefix is not None and isinstance(key, yaml.ScalarNode)
                if is_named:
                    yield f"{prefix}{key.value}", key, value
                stack.append((f"{prefix}{key.value}." if is_named else None, value))
    raise ConfigFileError(f"its aliases expand to more than {_MOST_NODES} values")


def _without_json_tabs(content: bytes) -> bytes:
    """JSON may be indented with tabs, which PyYAML refuses. Inside a JSON string a tab is always escaped."""
    return content.replace(b"\t", b" ") if content.lstrip().startswith(b"{") else content

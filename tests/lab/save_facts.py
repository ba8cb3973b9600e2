"""Saves the facts of lab nodes for the unit tests. `make fixtures` runs it."""

import json

from harness import Node
from lab.paths import PROJECT

SAVED = PROJECT / "tests/unit/fixtures/nodes"


def save(node: Node, name: str) -> None:
    sections = node.module("node_facts")["ansible_facts"]["kubeready"]
    assert sections.pop("unknown") == {}
    SAVED.mkdir(exist_ok=True)
    (SAVED / f"{name}.json").write_text(json.dumps({"sections": sections, "unknown": {}}, indent=1) + "\n")


def test_healthy(node: Node) -> None:
    save(node, "healthy")

"""Writes the generated documentation, or with --check fails where it is out of date."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Mapping

from . import PROJECT, facts_schema, findings, paged, role_readmes

GENERATORS: tuple[Callable[[], Mapping[str, str]], ...] = (
    facts_schema.pages,
    findings.pages,
    paged.pages,
    role_readmes.pages,
)
"""Each returns the text of its files, by their path in the project."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    only_checks = parser.parse_args().check
    pages = {name: text for generate in GENERATORS for name, text in generate().items()}
    stale = [name for name, text in pages.items() if _on_disk(name) != text]
    if only_checks and stale:
        sys.exit(f"Out of date, so run `make docs`: {', '.join(stale)}")
    for name in stale:
        (PROJECT / name).write_text(pages[name], encoding="utf-8")
        print(f"wrote {name}")


def _on_disk(name: str) -> str | None:
    path = PROJECT / name
    return path.read_text(encoding="utf-8") if path.exists() else None


if __name__ == "__main__":
    main()

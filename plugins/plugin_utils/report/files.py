"""Writes the report's files on the controller."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path

from ..errors import BadInput
from .entry import Entry

FORMAT = 1


def report_directory(value: object) -> Path | None:
    """Make sure that the folder can take a report, before any work goes into one."""
    if value is None or value == "":
        return None
    directory = Path(str(value)).expanduser().absolute()
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"kubeready_report_dir: cannot create {directory}: {error.strerror}") from None
    if not os.access(directory, os.W_OK):
        raise BadInput(f"kubeready_report_dir: cannot write to {directory}")
    return directory


def write_report(directory: Path, entries: Mapping[str, Entry]) -> Path:
    path = directory / "report.json"
    staged = directory / f".report.json.{os.getpid()}"
    staged.write_text(json.dumps({"format": FORMAT, "hosts": dict(sorted(entries.items()))}, indent=2) + "\n")
    staged.replace(path)
    return path

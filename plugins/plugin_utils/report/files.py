"""Writes the report's files on the controller."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..model.errors import BadInput, Refused
from . import html, junit, markdown, metrics
from .entry import Entry
from .peers import with_differences

FORMAT = 1
_SCHEMA = "report.schema.json"
_FORMATS = {"report.md": markdown, "junit.xml": junit, "report.html": html, "metrics.prom": metrics}


def report_directory(value: object, name: str = "kubeready_report_dir") -> Path | None:
    """Make sure that the folder can take a report, before any work goes into one."""
    if value is None or value == "":
        return None
    directory = Path(str(value)).expanduser().absolute()
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{name}: cannot create {directory}: {error.strerror}") from None
    if not os.access(directory, os.W_OK):
        raise BadInput(f"{name}: cannot write to {directory}")
    return directory


def report_of(entries: Mapping[str, Entry]) -> dict[str, Any]:
    return {"format": FORMAT, "hosts": dict(sorted(with_differences(entries).items()))}


def texts_of(entries: Mapping[str, Entry]) -> dict[str, str]:
    """Return every format, by the name of its file."""
    report = report_of(entries)
    return {
        "report.json": json.dumps(report, indent=2) + "\n",
        _SCHEMA: Path(__file__).with_name(_SCHEMA).read_text(),
        **{name: module.render(report["hosts"]) for name, module in _FORMATS.items()},
    }


def write_reports(directory: Path, entries: Mapping[str, Entry]) -> Path:
    """Write every format, and return the path of the JSON."""
    for name, text in texts_of(entries).items():
        write_whole(directory / name, text)
    return directory / "report.json"


def write_whole(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """A reader sees the old file or the new one, never a part."""
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        staged.touch(mode)
        staged.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
        staged.replace(path)
    except OSError as error:
        staged.unlink(missing_ok=True)
        raise Refused(f"cannot write {path}: {error.strerror}") from None

"""Edits a service's files, restarts it, and puts the old files back if it does not work afterwards."""

from __future__ import annotations

import base64
from typing import TypedDict

from .. import systemd
from ..change.change import Change
from ..change.pending import mark_restart_pending
from ..change.undo_log import digest
from ..errors import NodeError, describe
from .service import reload_units, restart, wait_until_working


class FileEdit(TypedDict):
    path: str
    content: str | None
    """Base64. None removes the file."""
    was: str | None
    """SHA-256 of the content that the edit was made for. None: the file was absent."""


class Attempt(TypedDict):
    why: str
    secret: bool
    """Keeps the content out of the diff, and a new file from all but root."""
    files: list[FileEdit]


def edit_service(
    change: Change, name: str, attempts: list[Attempt], restart_service: bool, socket: str | None, timeout: int
) -> None:
    """Keep the first attempt after which the service works."""
    failures = []
    for attempt in attempts:
        unit = systemd.unit(change.host, name)
        originals = {edit["path"]: _read_unchanged(change, edit) for edit in attempt["files"]}
        if restart_service and not change.check_mode:
            mark_restart_pending(change.host, unit)
        try:
            _put(change, name, {edit["path"]: _decode(edit["content"]) for edit in attempt["files"]}, attempt)
            if restart_service:
                restart(change, unit)
                if not change.check_mode:
                    wait_until_working(change.host, name, socket, timeout)
        except (NodeError, OSError) as error:
            failures.append(f"{attempt['why']}: {describe(error)}")
            _put(change, name, originals, Attempt(why="put the old file back", secret=True, files=[]))
            if systemd.unit(change.host, name)["invocation"] != unit["invocation"] and restart_service:
                restart(change, unit)
        else:
            for failure in failures:
                change.note(f"tried first, and undone: {failure}")
            return
    raise NodeError(f"{'; '.join(failures)}. The files are as they were.")


def _decode(content: str | None) -> bytes | None:
    return None if content is None else base64.b64decode(content)


def _read_unchanged(change: Change, edit: FileEdit) -> bytes | None:
    content = change.host.read_bytes(edit["path"])
    if (None if content is None else digest(content)) != edit["was"]:
        raise NodeError(f"{edit['path']} was changed by someone else meanwhile, and is left as it is; run again")
    return content


def _put(change: Change, name: str, contents: dict[str, bytes | None], attempt: Attempt) -> None:
    unit_file_changed = False
    for path, content in contents.items():
        if content is None:
            changed = change.remove(path, attempt["why"])
        else:
            mode = 0o600 if attempt["secret"] else 0o644
            changed = change.write(path, content, change.host.read_bytes(path), attempt["why"], mode, attempt["secret"])
        unit_file_changed |= changed and f"/{name}" in path
    if unit_file_changed:
        reload_units(change)

"""Raw files, for the formats that only the controller can parse. They never become facts."""

from __future__ import annotations

import base64
from typing import TypedDict

from ..host.errors import NodeError, NotAFile, describe
from ..host.host import Host


class _Unread(TypedDict, total=False):
    is_no_file: bool


class RawFile(_Unread):
    path: str
    content: str | None
    """Base64. None if the file is absent or unreadable."""
    error: str | None
    """Why a file that may exist could not be read."""
    changed_at: float | None


def probe_file(host: Host, path: str) -> RawFile:
    try:
        content, status = host.read_bytes(path), host.stat(path)
    except (OSError, NodeError) as error:
        is_no_file = isinstance(error, NotAFile)
        return RawFile(path=path, content=None, error=describe(error), changed_at=None, is_no_file=is_no_file)
    if content is None or status is None:
        return RawFile(path=path, content=None, error=None, changed_at=None)
    # ctime, because a copy can bring an old mtime with it.
    return RawFile(path=path, content=base64.b64encode(content).decode(), error=None, changed_at=status.st_ctime)


def probe_glob(host: Host, pattern: str) -> list[RawFile]:
    return [probe_file(host, path) for path in host.glob(pattern)]


def content_of(file: RawFile) -> bytes | None:
    return None if file["content"] is None else base64.b64decode(file["content"])


def probe_absent(host: Host, paths: list[str]) -> list[str]:
    return [path for path in paths if not host.exists(path)]

"""A bundle's outside: a small .tar.gz. It is read in memory, and nothing in it is ever unpacked."""

from __future__ import annotations

import gzip
import io
import tarfile
import time
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from ...model.errors import BadInput, Refused

MOST_BYTES = 32 * 2**20
"""Unpacked."""
_MOST_MEMBERS = 200
_TOO_LARGE = f"it holds more than {MOST_BYTES // 2**20} MiB"


def pack(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode, member.mtime = len(content), 0o600, int(time.time())
            archive.addfile(member, io.BytesIO(content))
    if packed.tell() > MOST_BYTES:
        raise Refused(f"no bundle was written: {_TOO_LARGE}")
    return gzip.compress(packed.getvalue(), compresslevel=6)


def unpack(path: Path) -> dict[str, bytes]:
    """The whole stream is read first: its checksum comes at its end."""
    try:
        with gzip.open(path) as stream:
            packed = stream.read(MOST_BYTES + 1)
        if len(packed) > MOST_BYTES:
            raise BadInput(_TOO_LARGE)
        with tarfile.open(fileobj=io.BytesIO(packed), mode="r:") as archive:
            return _files(archive)
    except (OSError, EOFError, ValueError, RecursionError, zlib.error, tarfile.TarError) as error:
        raise BadInput(f"it is damaged, or no .tar.gz: {error}") from None


def _files(archive: tarfile.TarFile) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for count, member in enumerate(archive, 1):
        name = PurePosixPath(member.name)
        if count > _MOST_MEMBERS:
            raise BadInput(f"it holds more than {_MOST_MEMBERS} files")
        if name.is_absolute() or ".." in name.parts:
            raise BadInput(f"{member.name[:100]!a} points outside the archive")
        if member.isdir():
            continue
        content = archive.extractfile(member) if member.isfile() and not member.issparse() else None
        if content is None or str(name) in files:
            raise BadInput(f"{member.name[:100]!a} is no plain file, or comes twice")
        files[str(name)] = content.read()
    return files

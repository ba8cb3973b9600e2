"""Turns files, folders and bytes into text, piece by piece, or says why that cannot be done."""

from __future__ import annotations

import codecs
import io
import os
import re
import stat
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..model.errors import BadInput

MAX_BYTES = 256 * 2**20
MAX_FILES = 1000
PIECE = 2**20

_SAMPLE = 2**14
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NOT_TEXT = re.compile(rb"(?P<zip>PK\x03\x04)|(?P<journal>LPKSHHRH)|(?P<tar>.{257}ustar)", re.S)
_ADVICE = {
    "zip": "is a zip archive: unpack it, and name the folder",
    "tar": "is a tar archive: unpack it, and name the folder",
    "journal": "is a binary journal: save the output of `journalctl --file` instead",
}
# logrotate counts up with age, or dates its files, as the kubelet does.
_ROTATED = re.compile(
    r"(?P<log>.*?)(?:\.(?P<age>\d{1,4})|(?P<kept>\.old|\.bak)|[.-](?P<date>\d{8}[\d-]*))?(?:\.(?:gz|xz|bz2|zst))?", re.S
)


class UnusableLog(BadInput):
    """The input cannot be read as a log. The message says why, in one line."""


class NotText(UnusableLog):
    """In a folder, such a file is passed over."""


class Source(NamedTuple):
    name: str
    """Empty where there is no other."""
    pieces: Iterable[str]


def of_text(text: str, name: str = "") -> Source:
    _check_size(len(text), name or "the log")
    return Source(name, (text[start : start + PIECE] for start in range(0, len(text), PIECE)))


def of_bytes(content: bytes) -> Source:
    return Source("", _decoded(io.BytesIO(content), "the log"))


def of_pipe(stream: BinaryIO) -> Source:
    content, name = stream.read(MAX_BYTES + 1), "standard input"
    _check_size(len(content), name)
    return Source("", _unless_blank(_decoded(io.BytesIO(content), name), name))


def of_paths(paths: list[str]) -> list[Source]:
    """Return the files, and those in the folders, with each log's rotated files ahead of it."""
    found = {file: file == Path(path) for path in paths for file in _files(Path(path))}
    if len(found) > MAX_FILES:
        raise UnusableLog(f"{', '.join(paths)} has more than {MAX_FILES} files: name the logs that matter")
    _check_size(sum(file.stat().st_size for file in found), ", ".join(paths))
    if not any(file.stat().st_size for file in found):
        raise _empty(", ".join(paths))
    if list(found.values()) == [True]:
        return [Source("", _unless_blank(_read(Path(paths[0]), is_named=True), paths[0]))]
    return [Source(str(file), _read(file, found[file])) for file in sorted(found, key=_oldest_first)]


def _files(path: Path) -> list[Path]:
    try:
        # Checked before it is opened: opening a FIFO blocks, and opening a device may act on it.
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            inside = (Path(folder, name) for folder, _, names in os.walk(path, onerror=_throw) for name in names)
            return list(islice(filter(Path.is_file, inside), MAX_FILES + 1))
    except OSError as error:
        raise UnusableLog(f"{error.filename} cannot be read: {error.strerror}") from None
    if not stat.S_ISREG(mode):
        raise UnusableLog(f"{path} is not a regular file: save the log to a file first")
    return [path]


def _throw(error: OSError) -> None:
    raise error


def _oldest_first(file: Path) -> tuple[object, ...]:
    parts = _ROTATED.fullmatch(str(file))
    assert parts
    # A container's logs count up with each restart.
    log = re.sub(r"\d+", lambda number: number[0].zfill(9), parts["log"])
    return log, -int(parts["age"] or (0 if parts["kept"] else -1)), parts["date"] or "present"


def _read(file: Path, is_named: bool) -> Iterator[str]:
    try:
        # By descriptor, so that the content says how it is packed, and not the name.
        with open(os.open(file, os.O_RDONLY), "rb") as stream:
            yield from _decoded(stream, str(file))
    except NotText:
        if is_named:
            raise
    except OSError as error:
        raise UnusableLog(f"{file} cannot be read: {error.strerror}") from None


def _decoded(packed: BinaryIO, name: str) -> Iterator[str]:
    try:
        from charset_normalizer import from_bytes
        from xopen import xopen
    except ImportError:
        raise UnusableLog(
            "a log file needs two libraries on the controller: pip install xopen charset-normalizer"
        ) from None
    pieces = _pieces(xopen(packed, "rb", threads=0), name)
    first = next(pieces, b"")
    if (binary := _NOT_TEXT.match(first)) and binary.lastgroup:
        raise NotText(f"{name} {_ADVICE[binary.lastgroup]}")
    encoding = getattr(from_bytes(first[:_SAMPLE], cp_isolation=_UNICODE).best(), "encoding", "utf-8")
    yield from codecs.iterdecode(chain([first], pieces), encoding, "replace")


def _pieces(stream: BinaryIO, name: str) -> Iterator[bytes]:
    size = 0
    while True:
        try:
            piece = stream.read(PIECE)
        # Each format's library has errors of its own.
        except Exception as error:
            raise UnusableLog(f"{name} is damaged: {error}") from None
        if not piece:
            return
        _check_size(size := size + len(piece), name)
        yield piece


def _unless_blank(pieces: Iterator[str], name: str) -> Iterator[str]:
    is_blank = True
    for piece in pieces:
        is_blank = is_blank and piece.isspace()
        yield piece
    if is_blank:
        raise _empty(name)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise UnusableLog(f"{name} is larger than 256 MiB: keep its end, as with `tail -n 20000`")


def _empty(name: str) -> UnusableLog:
    return UnusableLog(f"{name} is empty: journalctl shows the kubelet's log only to root, so try it with sudo")

"""Turns a file or its bytes into text, or says why that cannot be done."""

from __future__ import annotations

import codecs
import os
import stat

MAX_BYTES = 256 * 1024 * 1024

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"\x1f\x8b": "is compressed with gzip: unpack it first",
    b"\xfd7zXZ\x00": "is compressed with xz: unpack it first",
    b"\x28\xb5\x2f\xfd": "is compressed with zstd: unpack it first",
    b"PK\x03\x04": "is a zip archive: unpack it first",
    b"LPKSHHRH": "is a binary journal: save the output of `journalctl --file` instead",
}


class UnusableLog(Exception):
    """The input cannot be read as a log. The message says why, in one line."""


def read_file(path: str) -> str:
    try:
        # Checked before it is opened: opening a FIFO blocks, and opening a device may act on it.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnusableLog(f"{path} is not a regular file: save the log to a file first")
        check_size(status.st_size, path)
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnusableLog(f"{path} cannot be read: {error.strerror}") from None
    text = decode(content, path)
    if not text or text.isspace():
        raise UnusableLog(f"{path} is empty: journalctl shows the kubelet's log only to root, so try it with sudo")
    return text


def decode(content: bytes, name: str) -> str:
    check_size(len(content), name)
    for magic, complaint in _NOT_TEXT.items():
        if content.startswith(magic):
            raise UnusableLog(f"{name} {complaint}")
    return content.decode(_encoding_of(content), "replace")


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise UnusableLog(f"{name} is larger than 256 MiB: keep its end, as with `tail -n 20000`")


def _encoding_of(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero in every other byte.
    even, odd = content[0:4096:2], content[1:4096:2]
    if odd.count(0) - even.count(0) > len(odd) / 2:
        return "utf-16-le"
    if even.count(0) - odd.count(0) > len(even) / 2:
        return "utf-16-be"
    return "utf-8-sig"

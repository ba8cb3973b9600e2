"""Pinned packages from conda-forge."""

import hashlib
import urllib.request
from pathlib import Path

from rattler import Channel
from rattler.package_streaming import extract

from .errors import LabError


def unpack(file_name: str, sha256: str, folder: Path) -> None:
    with urllib.request.urlopen(f"{Channel('conda-forge').base_url}linux-64/{file_name}", timeout=120) as response:
        content = response.read()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise LabError(f"{file_name} does not match its pinned checksum")
    archive = folder / file_name
    archive.write_bytes(content)
    extract(archive, folder)

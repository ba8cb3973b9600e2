"""Bounded reads and commands on the node. Tests point a Host at a folder instead of `/`."""

from __future__ import annotations

import copy
import glob
import os
import shutil
import stat
import subprocess
from typing import Iterable, Mapping, NamedTuple, Sequence

from .errors import NodeError, NotAFile, TooSlow

MAX_FILE_BYTES = 16 * 2**20
_SEARCH_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/bin"


class Completed(NamedTuple):
    code: int
    out: str
    err: str


class Host:
    def __init__(self, root: str = "/", patience: float = 30) -> None:
        self._root = root.rstrip("/")
        self.patience = patience
        """Seconds to wait for one command or one socket."""

    def with_patience(self, seconds: float) -> Host:
        patient = copy.copy(self)
        patient.patience = seconds
        return patient

    def path(self, path: str) -> str:
        """Return the path to hand to the operating system."""
        return self._root + path if path.startswith("/") else f"{self._root}/{path}"

    def read_bytes(self, path: str) -> bytes | None:
        """Return a file's content, or None if it is absent. An unreadable file raises: absent is an answer."""
        try:
            descriptor = os.open(self.path(path), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            status = os.fstat(descriptor)
            # A link to /dev/null is how systemd's kind of configuration is masked.
            if stat.S_ISCHR(status.st_mode) and status.st_rdev == os.makedev(1, 3):
                return b""
            if not stat.S_ISREG(status.st_mode):
                raise NotAFile(f"{path} is not a regular file")
            content = bytearray()
            # In small pieces: /proc/sys allocates as much as is asked for, and refuses megabytes.
            while len(content) <= MAX_FILE_BYTES and (piece := os.read(descriptor, 2**16)):
                content += piece
        finally:
            os.close(descriptor)
        if len(content) > MAX_FILE_BYTES:
            raise NodeError(f"{path} is larger than {MAX_FILE_BYTES // 2**20} MiB")
        return bytes(content)

    def read(self, path: str) -> str | None:
        """Return text to look at. Editors use read_bytes, which loses nothing."""
        content = self.read_bytes(path)
        return None if content is None else content.decode(errors="replace")

    def lines(self, path: str) -> list[str]:
        """Split on newlines alone, so that line numbers are those of any editor. Absent means none."""
        text = self.read(path)
        return text.split("\n") if text else []

    def stat(self, path: str, follow: bool = True) -> os.stat_result | None:
        try:
            return os.stat(self.path(path), follow_symlinks=follow)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def exists(self, path: str) -> bool:
        return self.stat(path) is not None

    def realpath(self, path: str) -> str:
        resolved = os.path.realpath(self.path(path))
        return resolved[len(self._root) :] or "/" if resolved.startswith(self._root) else resolved

    def listdir(self, path: str) -> list[str]:
        try:
            return sorted(os.listdir(self.path(path)))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def glob(self, pattern: str) -> list[str]:
        return sorted(match[len(self._root) :] for match in glob.glob(self.path(pattern)))

    def drop_ins(self, directories: Iterable[str], suffix: str = ".conf") -> list[str]:
        """Return files in systemd's order: by name, with the first directory that has a name shadowing the rest."""
        by_name: dict[str, str] = {}
        for directory in directories:
            for name in self.listdir(directory):
                if name.endswith(suffix) and not name.startswith("."):
                    by_name.setdefault(name, f"{directory}/{name}")
        return [by_name[name] for name in sorted(by_name)]

    def which(self, program: str) -> str | None:
        found = shutil.which(program, path=":".join(map(self.path, _SEARCH_PATH.split(":"))))
        return found and found[len(self._root) :]

    def run(self, argv: Sequence[str], timeout: float | None = None, env: Mapping[str, str] | None = None) -> Completed:
        """Run a program with no shell. A missing program or a missed deadline raises; an exit code does not."""
        program = argv[0] if "/" in argv[0] else self.which(argv[0])
        if program is None:
            raise NodeError(f"{argv[0]} is not installed")
        timeout = timeout or self.patience
        try:
            done = subprocess.run(
                [self.path(program), *argv[1:]],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
                env={"PATH": _SEARCH_PATH, "LC_ALL": "C", "TZ": "UTC", **(env or {})},
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise TooSlow(f"{argv[0]} did not finish within {timeout:.0f} s") from None
        return Completed(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def output(self, argv: Sequence[str], timeout: float | None = None, env: Mapping[str, str] | None = None) -> str:
        """Run a program that must succeed."""
        done = self.run(argv, timeout, env)
        if done.code:
            said = " ".join((done.err or done.out).strip().splitlines()[-3:])
            raise NodeError(f"`{' '.join(argv[:3])}` exited with {done.code}: {said}")
        return done.out

"""The one way to change a node: every fix goes through a Change, which makes check mode, diff and undo uniform."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Callable, Collection, Iterator, Mapping

from ..host.errors import NodeError
from ..host.host import Host
from ..host.scrub import scrub
from . import atomic, diff, guards
from .undo_log import Step, UndoLog, digest


class Change:
    def __init__(self, host: Host, run_id: str, check_mode: bool, fix: str, steps: Collection[Step]) -> None:
        self.host = host
        self.check_mode = check_mode
        self.run_id = run_id
        self._log = UndoLog(host, run_id, fix)
        self._steps = steps
        self.context = self._log.context
        self._changes: list[str] = []
        self._left: list[str] = []
        self._notes: list[str] = []
        self._diffs: list[str] = []

    def edit(self, path: str, editor: Callable[[bytes], bytes], why: str, mode: int = 0o644) -> bool:
        """Pass a file's bytes through an editor. An absent file reads as empty, and stays absent if left so."""
        before = self.host.read_bytes(path)
        after = editor(before or b"")
        return after != (before or b"") and self.write(path, after, before, why, mode)

    def write(
        self, path: str, content: bytes, expected: bytes | None, why: str, mode: int = 0o644, secret: bool = False
    ) -> bool:
        """Replace a file that still holds `expected` (None: is absent). `secret` keeps its lines out of the diff."""
        if content == expected:
            return False
        target = guards.resolve_target(self.host, path)

        def require_unchanged() -> None:
            if self.host.read_bytes(target) != expected:
                raise NodeError(f"{path} was changed by someone else meanwhile, and is left as it is; run again")

        def replace() -> None:
            atomic.replace_file(self.host.path(target), content, mode, require_unchanged)
            if self.host.read_bytes(target) != content:
                raise NodeError(f"{path} does not read back as it was written")
            if expected is None:
                self.label(target)

        require_unchanged()
        self._replace(target, f"{path}: {why}", {"type": "file", "sha256": digest(content)}, replace, secret)
        self._diffs.append(diff.hidden(path) if secret else diff.changed_lines(path, expected, content))
        return True

    def recreate(self, path: str, content: bytes, why: str, mode: int, ownership: atomic.Ownership) -> None:
        """Put a file where there is none or a link, as it once was."""
        real, after = self.host.path(path), {"type": "file", "sha256": digest(content)}
        self._replace(path, f"{path}: {why}", after, lambda: atomic.replace_file(real, content, mode, None, ownership))
        self._diffs.append(f"+ {path}\n")

    def link(self, path: str, target: str, why: str) -> bool:
        """Make a path a symlink, as masking does. A file that is there is backed up first."""
        real = self.host.path(path)
        if os.path.islink(real) and os.readlink(real) == target:
            return False
        after = {"type": "link", "target": target}
        self._replace(path, f"{path}: {why}", after, lambda: atomic.replace_with_link(real, target))
        self._diffs.append(f"+ {path} -> {target}\n")
        return True

    def remove(self, path: str, why: str) -> bool:
        """Back up and unlink one file or symlink."""
        if self.host.stat(path, follow=False) is None:
            return False
        self._replace(path, f"{path}: {why}", {"type": "absent"}, lambda: atomic.remove(self.host.path(path)))
        self._diffs.append(f"- {path}\n")
        return True

    def act(self, text: str, step: Step, details: Mapping[str, Any], action: Callable[[], object]) -> None:
        """Change live state. `details` enter the undo log: say what was there before."""
        self._require_declared(text, step)
        self._perform(text, step.kind, lambda: {**details, "action": step.action} if step.action else details, action)
        self._diffs.append(f"* {scrub(text)}\n")

    def discard(self, text: str, step: Step, details: Mapping[str, Any], action: Callable[[], object]) -> None:
        """Delete for good. The entry comes afterwards, if it fits, since the disk may be full until then."""
        self._require_declared(text, step)
        if not self.check_mode:
            try:
                action()
            finally:
                with contextlib.suppress(OSError):
                    self._log.record(step.kind, scrub(text), details)
        self._changes.append(scrub(text))
        self._diffs.append(f"* {scrub(text)}\n")

    def let_write(self, paths: Collection[str], text: str, action: Callable[[], object]) -> None:
        """Run a program whose only work is to rewrite these files."""
        with self.rewriting(paths, text):
            if not self.check_mode:
                action()
        self._changes.append(scrub(text))

    @contextlib.contextmanager
    def rewriting(self, paths: Collection[str], text: str) -> Iterator[None]:
        """Back up the files that a program rewrites within the block, and sync them. Their lines stay out of diffs."""
        for path in paths:
            guards.require_writable(self.host, path)
        written = () if self.check_mode else paths
        for path in written:
            details = {"path": path, "before": self._log.preserve(path), "after": {"type": "file"}, "secret": True}
            self._log.record("path", f"{path}: {text}", details)
        yield
        for path in written:
            with open(self.host.path(path), "rb") as file:
                os.fsync(file.fileno())
        self._diffs += map(diff.hidden, paths)

    def leave(self, reason: str) -> None:
        """Say what this fix cannot or must not do. The fault then counts as still there."""
        self._left.append(scrub(reason))

    def note(self, text: str) -> None:
        """Tell the operator something that is neither a change nor a failure."""
        self._notes.append(scrub(text))

    def label(self, path: str) -> None:
        """Give something new the SELinux label that its path calls for."""
        if self.host.exists("/sys/fs/selinux/enforce") and self.host.which("restorecon"):
            self.host.output(["restorecon", path])

    def result(self) -> dict[str, Any]:
        return {
            "changed": bool(self._changes),
            "changes": self._changes,
            "left": self._left,
            "notes": self._notes,
            "diff": {"prepared": "".join(self._diffs)},
        }

    def _require_declared(self, text: str, step: Step) -> None:
        if step not in self._steps:
            raise NodeError(f"{text}: not done, since {self.context['fix']} declares no undo for it; this is a bug")

    def _replace(
        self, path: str, text: str, after: Mapping[str, Any], action: Callable[[], None], secret: bool = False
    ) -> None:
        guards.require_writable(self.host, path)
        self._make_directory(os.path.dirname(path))
        details = {"path": path, "after": after, "secret": secret}
        self._perform(text, "path", lambda: {**details, "before": self._log.preserve(path)}, action)

    def _perform(
        self, text: str, kind: str, details: Callable[[], Mapping[str, Any]], action: Callable[[], object]
    ) -> None:
        if not self.check_mode:
            self._log.record(kind, scrub(text), details())
            action()
        self._changes.append(scrub(text))

    def _make_directory(self, directory: str) -> None:
        if self.check_mode or self.host.exists(directory):
            return
        self._make_directory(os.path.dirname(directory))
        self._log.record("directory", f"{directory}: create", {"path": directory})
        os.mkdir(self.host.path(directory), 0o755)
        self.label(directory)

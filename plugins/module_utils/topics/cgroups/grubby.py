"""Changes the arguments of every boot entry with grubby, and those in /etc/default/grub without it."""

from __future__ import annotations

import re
from functools import partial

from ...change.change import Change
from ...change.undo_log import Step
from ...formats import kernel_args
from ...host.boot_loader import Loader, find_loader
from ...host.errors import NodeError

GRUBBY = Step("grubby")
DEFAULTS = "/etc/default/grub"
_REWRITTEN = ("/boot/loader/entries/*.conf", "/boot/grub2/grubenv", "/etc/kernel/cmdline")
_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?(GRUB_CMDLINE_LINUX(?:_DEFAULT)?)\+?=")
# A variable may stand among the words. A command or an escape could hide anything.
_PLAIN_VALUE = re.compile(r"""(["']) *(?P<words>[^"'`\\(]*?) *\1(?:\s+#.*|\s*)""")


def set_with_grubby(change: Change, loader: Loader, present: list[str], absent: list[str]) -> None:
    """Left to itself, grubby would overwrite GRUB_CMDLINE_LINUX_DEFAULT with a copy of GRUB_CMDLINE_LINUX."""
    before = change.host.read_bytes(DEFAULTS)
    is_edited = change.edit(DEFAULTS, partial(_with_words, present=present, absent=absent), "set the boot arguments")
    try:
        update_entries(change, loader, present, absent)
    except (NodeError, OSError):
        # Left in place, it would take effect unseen at the next kernel update.
        if is_edited:
            change.edit(DEFAULTS, lambda _: before or b"", "take back")
        raise


def update_entries(change: Change, loader: Loader, present: list[str], absent: list[str]) -> None:
    host = change.host
    wanted = kernel_args.changed(loader.words, present, absent)
    removed = [word for word in loader.words if word not in wanted]
    # grubby replaces every value of a name that it is given, so those that stay are given again.
    names = {word.partition("=")[0] for word in present}
    added = [word for word in wanted if word.partition("=")[0] in names]
    options = [f"--{name}={' '.join(words)}" for name, words in (("remove-args", removed), ("args", added)) if words]
    # That option comes last, since grubby's parser swallows the word after it.
    argv = ["grubby", "--update-kernel=ALL", *options, *(["--no-etc-grub-update"] if host.exists(DEFAULTS) else [])]

    def run() -> None:
        host.output(argv, timeout=120)
        if sorted(find_loader(host).words) != sorted(wanted):
            raise NodeError("grubby left other arguments than it was asked to; see `grubby --info=DEFAULT`")

    details = {"added": [word for word in wanted if word not in loader.words], "removed": removed, "only_entries": True}
    files = [host.realpath(path) for pattern in _REWRITTEN for path in host.glob(pattern) if host.exists(path)]
    with change.rewriting(files, "back up for grubby"):
        change.act(" ".join(argv), GRUBBY, details, run)


def is_rewritten(path: str) -> bool:
    """On UEFI, grubenv may be a link into the EFI partition."""
    return path.endswith(("/grubenv", "/kernel/cmdline")) or "/loader/entries/" in path


def _with_words(content: bytes, present: list[str], absent: list[str]) -> bytes:
    lines = content.decode("latin-1").split("\n")
    values, last = {}, {}
    for index, line in enumerate(lines):
        if assignment := _ASSIGNMENT.match(line):
            if (value := _PLAIN_VALUE.fullmatch(line, assignment.end())) is None:
                raise NodeError(f"{DEFAULTS}:{index + 1} is no plain list of words in quotes; change it by hand")
            values[index], last[assignment[1]] = value, index
    # An empty GRUB_CMDLINE_LINUX stays empty: that is all that keeps the operator's next grubby from the other line.
    candidates = [last[name] for name in sorted(last)]
    home = next((index for index in candidates if values[index]["words"]), candidates[-1] if candidates else None)
    for index, value in values.items():
        words = kernel_args.split(value["words"])
        own = present if index == home else [word for word in present if word in words]
        if kernel_args.changed(words, own, absent) != words:
            line, edited = lines[index], kernel_args.edit(value["words"], own, absent)
            lines[index] = line[: value.start("words")] + edited + line[value.end("words") :]
    return "\n".join(lines).encode("latin-1")

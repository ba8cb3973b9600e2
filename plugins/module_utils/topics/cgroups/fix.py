"""Sets the kernel's arguments for the next boot."""

from __future__ import annotations

import re

from ...change.change import Change
from ...formats import kernel_args, mountinfo
from ...host.boot_loader import Loader, find_loader, running_words
from ...host.errors import NodeError
from ...host.host import Host
from ...node.system import container_of
from .grub import set_grub_arguments
from .grubby import set_with_grubby

# These words reach a shell script and grubby's sed, so they hold nothing that either would interpret.
_PLAIN_WORD = re.compile(r"\w[\w.-]*(?:=[\w.,:=/@-]*)?", re.ASCII)
_NEEDED_TO_BOOT = re.compile(r"(?:root\w*|init|console|ip|resume|crypt\w+|ro|rw|(?:rd|luks)\..*)(?:=.*)?")


def ensure_boot_args(change: Change, present: list[str], absent: list[str]) -> None:
    host = change.host
    for word in (*present, *absent):
        if not _PLAIN_WORD.fullmatch(word):
            raise NodeError(f"{word!r} is not a plain kernel argument, such as name or name=value")
        if _NEEDED_TO_BOOT.fullmatch(word):
            raise NodeError(f"{word} decides whether this machine boots at all; change it by hand")
    if container_of(host):
        raise NodeError("this is a container, whose kernel is booted by its host; set the arguments there")
    _require_boot_mounted(host)
    loader = find_loader(host)
    if kernel_args.changed(loader.words, present, absent) != loader.words:
        setter = {"grub": set_grub_arguments, "grubby": set_with_grubby, "cmdline.txt": _set_in_file}[loader.kind]
        setter(change, loader, present, absent)
    running = running_words(host)
    if kernel_args.changed(running, present, absent) != running:
        change.note("the boot arguments take effect at the next reboot")


def _require_boot_mounted(host: Host) -> None:
    """Files beneath an unmounted /boot are not the ones that the loader reads."""
    mounted = {mount.point for mount in mountinfo.parse(host.lines("/proc/self/mountinfo"))}
    listed = {fields[1] for fields in map(str.split, host.lines("/etc/fstab")) if fields[1:] and fields[0][0] != "#"}
    for point in ("/boot", "/boot/firmware"):
        if point in listed - mounted:
            raise NodeError(f"{point} is in /etc/fstab and is not mounted; mount it first")


def _set_in_file(change: Change, loader: Loader, present: list[str], absent: list[str]) -> None:
    def edit(content: bytes) -> bytes:
        # The firmware reads the first line alone.
        line = content.splitlines()[0]
        edited = kernel_args.edit(line.decode(errors="surrogateescape"), present, absent)
        return edited.encode(errors="surrogateescape") + content[len(line) :]

    change.edit(loader.path, edit, "set the boot arguments")

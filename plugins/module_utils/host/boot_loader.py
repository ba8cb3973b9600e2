"""Finds the loader that booted this machine, and the arguments that it will pass next time."""

from __future__ import annotations

import os
import re
from typing import Literal, NamedTuple

from ..formats import grub_config, kernel_args
from .errors import NodeError
from .host import Host

_GRUB_CONFIGS = ("/boot/grub/grub.cfg", "/boot/grub2/grub.cfg")
_EFI_CONFIG_LINK = "/etc/grub2-efi.cfg"
_FIRMWARE_FOLDERS = ("/boot/firmware", "/boot")


class Loader(NamedTuple):
    kind: Literal["grub", "grubby", "cmdline.txt"]
    path: str
    where: str
    """For evidence: file:line, or the command that answered."""
    kernel: str
    words: list[str]
    root: str = ""
    """grubby shows it apart from the other words."""


def running_words(host: Host) -> list[str]:
    return kernel_args.split(host.read("/proc/cmdline") or "")


def find_loader(host: Host) -> Loader:
    """A loader's files can outlive its use, so the running command line must bear its mark. Raises if none fits."""
    running = running_words(host)
    names = {kernel_args.parts(word)[0] for word in running}
    if host.exists("/run/ostree-booted"):
        raise NodeError("ostree manages this machine's boot arguments")
    if "BOOTIF" in names:
        raise NodeError("this machine boots from the network")
    loader = (_grubby(host) or _grub(host)) if "BOOT_IMAGE" in names else _firmware(host, running)
    if loader is None:
        raise NodeError("the boot loader is none of GRUB, grubby and cmdline.txt")
    return loader


def read_grub(host: Host, path: str, lines: list[str]) -> Loader | None:
    variables = grub_config.environment(host.lines(f"{os.path.dirname(path)}/grubenv"))
    entry = grub_config.default_entry(lines, variables)
    return entry and Loader("grub", path, f"{path}:{entry.line}", entry.kernel, kernel_args.split(entry.arguments))


def _grub_configs(host: Host) -> list[str]:
    """Under UEFI, RHEL 8 keeps the one that counts on the EFI partition."""
    is_linked = host.exists("/sys/firmware/efi") and host.exists(_EFI_CONFIG_LINK)
    return [host.realpath(_EFI_CONFIG_LINK)] if is_linked else list(_GRUB_CONFIGS)


def _grub(host: Host) -> Loader | None:
    return next(filter(None, (read_grub(host, path, host.lines(path)) for path in _grub_configs(host))), None)


def _grubby(host: Host) -> Loader | None:
    # grubby edits the boot entries even where GRUB has a menu of its own, and on s390, where zipl needs a further step.
    reads_entries = any(line.strip() == "blscfg" for path in _grub_configs(host) for line in host.lines(path))
    if not host.which("grubby") or not reads_entries:
        return None
    info = dict(re.findall(r'^(kernel|args|root)="?(.*?)"?$', host.output(["grubby", "--info=DEFAULT"]), re.M))
    if "kernel" not in info:
        return None
    words = kernel_args.split(info.get("args", ""))
    return Loader("grubby", "/boot/grub2", "grubby --info=DEFAULT", info["kernel"], words, info.get("root", ""))


def _firmware(host: Host, running: list[str]) -> Loader | None:
    for folder in _FIRMWARE_FOLDERS:
        path = f"{folder}/cmdline.txt"
        words = kernel_args.split(next(iter(host.lines(path)), ""))
        if any(word.startswith("root=") and word in running for word in words):
            redirected = re.compile(r"\s*(?:os_prefix=\S|cmdline=(?!cmdline\.txt\s*$))")
            if any(map(redirected.match, host.lines(f"{folder}/config.txt"))):
                raise NodeError(f"{folder}/config.txt names another file than cmdline.txt")
            return Loader("cmdline.txt", path, f"{path}:1", "", words)
    return None

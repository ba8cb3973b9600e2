"""Finds everything that switches swap on at boot."""

from __future__ import annotations

import re
from typing import Iterator

from ...formats.fstab import Line
from ...host import boot
from ...host.host import Host
from . import fstab, gpt, tools, units
from .source import Source

FSTAB = "/etc/fstab"
_RESOURCE_DISK = "/dev/disk/cloud/azure_resource"
_SWAPON = re.compile(r"\bswapon\b([^;&|#<>)]*)")
_ONLY_LOOKS = re.compile(r"(?<![\w-])(-s|--summary|--show|-h|--help|-V|--version)\b")
_ALL_OF_FSTAB = re.compile(r"(?<![\w-])(-[ev]*a[ev]*|--all)\b")


def find_sources(host: Host, swap_is_on: bool) -> list[Source]:
    calls = [(command.where, arguments) for command in boot.commands(host) for arguments in _swapon_calls(command.text)]
    scripted = [where for where, arguments in calls if not _ALL_OF_FSTAB.search(arguments)]
    # Kubespray masks swap.target. Swap that is on in spite of that shows that something gets past the mask.
    target_starts = swap_is_on or not boot.is_masked(host, "swap.target")
    lines = fstab.swap_lines(host.read_bytes(FSTAB) or b"")
    return [
        *_from_fstab(host, lines, target_starts, by_script=len(scripted) < len(calls)),
        *(gpt.discovered(host) if target_starts and not lines else ()),
        *units.pulled_in(host, target_starts),
        *(tools.zram_generator(host) if target_starts else ()),
        *tools.services(host),
        *tools.settings(host),
        *(Source(kind="manual", name="swapon", where=where, text="runs swapon at boot") for where in scripted),
        *_from_cloud_init(host, lines),
    ]


def _swapon_calls(text: str) -> list[str]:
    return [found for found in _SWAPON.findall(text) if found.strip(" \t\r'\"") and not _ONLY_LOOKS.search(found)]


def _from_fstab(host: Host, lines: list[Line], target_starts: bool, by_script: bool) -> Iterator[Source]:
    by_systemd = target_starts and False not in (boot.switch(host, "systemd.swap"), boot.switch(host, "fstab"))
    for line in lines:
        if line.at_boot and (by_script or (by_systemd and not boot.is_masked(host, units.name_for(line.device)))):
            where = f"{FSTAB}:{line.number}"
            if line.device.startswith("/dev/") or host.exists(line.device):
                yield Source(kind="fstab", name=line.device, where=where, text=f"switches on {line.source}")
            else:
                text = f"lists {line.source}, which does not exist"
                yield Source(kind="absent_file", name=line.device, where=where, text=text)


def _from_cloud_init(host: Host, lines: list[Line]) -> Iterator[Source]:
    """It sets swap up once for each instance, and on Azure also for each fresh resource disk."""
    if host.exists("/etc/cloud/cloud-init.disabled"):
        return
    own = [line for line in lines if "comment=cloudconfig" in line.options]
    places = [f"{FSTAB}:{line.number}" for line in own]
    for section, pattern in (("swap", r"\bsize: *[^0 ]"), ("mounts", r"""[ ,"']sw[ ,"'\]]""")):
        places += [line.where for line in boot.cloud_init_section(host, section) if re.search(pattern, line.text)]
    on_azure = host.exists(_RESOURCE_DISK) or any(line.source.startswith(_RESOURCE_DISK) for line in own)
    for where in places:
        text = "cloud-init sets this swap up"
        yield Source(kind="resource_disk" if on_azure else "cloud_init", name="cloud-init", where=where, text=text)

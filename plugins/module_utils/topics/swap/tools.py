"""Programs that set swap up by themselves."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple

from ...formats import unit_file
from ...host import boot
from ...host.host import Host
from .source import Source

# These add swap whenever memory runs short, so a mask alone does not end them.
DAEMONS = ("swapspace.service", "systemd-swap.service")
_SERVICES = ("zramswap.service", "dphys-swapfile.service", "zram-config.service", "zram-swap.service", *DAEMONS)


class Setting(NamedTuple):
    """Swap from a service that has other work too, and so must not be masked."""

    services: tuple[str, ...]
    file: str
    off: str
    on_by_default: bool


SETTINGS = {
    "ResourceDisk.EnableSwap": Setting(("waagent.service", "walinuxagent.service"), "/etc/waagent.conf", "n", False),
    "SWAP": Setting(("armbian-zram-config.service",), "/etc/default/armbian-zram-config", "false", True),
}


def services(host: Host) -> Iterator[Source]:
    links = boot.enabling_links(host)
    for name in _SERVICES:
        enabled_by = links.get(name, []) if boot.unit_file(host, name) else _init_script_links(host, name)
        if enabled_by and not boot.is_masked(host, name):
            yield Source(kind="unit", name=name, where=enabled_by[0], text="sets up swap at boot")


def settings(host: Host) -> Iterator[Source]:
    present = {name: setting for name, setting in SETTINGS.items() if host.exists(setting.file)}
    links = boot.enabling_links(host) if present else {}
    for name, setting in present.items():
        where, is_on = setting.file, setting.on_by_default
        for number, line in enumerate(host.lines(setting.file), 1):
            if found := re.match(_assignment(name), line):
                where, is_on = f"{setting.file}:{number}", found.group(2).lower() not in (setting.off, "no")
        if is_on and any(service in links and not boot.is_masked(host, service) for service in setting.services):
            yield Source(kind="setting", name=name, where=where, text=f"{name} is on")


def with_setting_off(content: bytes, name: str) -> bytes:
    off = SETTINGS[name].off
    text, count = re.subn(_assignment(name), rf"\g<1>{off}", content.decode("latin-1"), flags=re.M)
    separator = "\n" if text and not text.endswith("\n") else ""
    return (text if count else f"{text}{separator}{name}={off}\n").encode("latin-1")


def has_generator(host: Host, name: str) -> bool:
    local, *others = boot.config_directories("systemd/system-generators")
    is_masked = host.exists(f"{local}/{name}") and host.realpath(f"{local}/{name}") == "/dev/null"
    return not is_masked and any(host.exists(f"{directory}/{name}") for directory in (local, *others))


def zram_generator(host: Host) -> Iterator[Source]:
    """A mask on the swap unit holds whichever file or kernel argument asks for it, and spares zram that holds data."""
    forced = boot.switch(host, "systemd.zram")
    if forced is False or not has_generator(host, "zram-generator"):
        return
    places = {"zram0": "the kernel argument systemd.zram"} if forced else {}
    options: dict[str, dict[str, str]] = {}
    main = [path for path in boot.config_directories("systemd/zram-generator.conf") if host.exists(path)][:1]
    for path in [*main, *host.drop_ins(boot.config_directories("systemd/zram-generator.conf.d"))]:
        for number, line in enumerate(host.lines(path), 1):
            if section := re.fullmatch(r"\[(zram\d+)\]", line.strip()):
                device = section.group(1)
                places[device] = f"{path}:{number}"
                options.setdefault(device, {}).update(unit_file.assignments(host.read(path) or "", device))
    for device, where in places.items():
        own, unit = options.get(device, {}), f"dev-{device}.swap"
        is_swap = own.get("fs-type", "ext2" if "mount-point" in own else "swap") == "swap"
        if (
            is_swap
            and own.get("zram-size") != "0"
            and not _has_too_much_memory(host, own)
            and not boot.is_masked(host, unit)
        ):
            yield Source(kind="unit", name=unit, where=where, text=f"zram-generator sets up /dev/{device}")


def _has_too_much_memory(host: Host, options: dict[str, str]) -> bool:
    limit = options.get("host-memory-limit", options.get("memory-limit", "none"))
    total = re.search(r"^MemTotal: +(\d+)", host.read("/proc/meminfo") or "", re.M)
    return bool(total and limit.isdigit() and int(limit) < int(total[1]) // 1024)


def _assignment(name: str) -> str:
    return rf"""^([ \t]*{re.escape(name)}[ \t]*=[ \t]*["']?)(\w*)"""


def _init_script_links(host: Host, unit: str) -> list[str]:
    script = unit.rpartition(".")[0]
    return host.glob(f"/etc/rc[2-5].d/S??{script}") if host.exists(f"/etc/init.d/{script}") else []

"""The kernel that the next boot will run, held against the running one, and the devices that it will wait for."""

from __future__ import annotations

import os
import re
from typing import TypedDict

from ...formats import fstab, kernel_args, mountinfo
from ...formats.modprobe_conf import module_name
from ...host.boot_loader import Loader, find_loader
from ...host.errors import NodeError, describe
from ...host.host import Host
from ...host.kernel_config import kernel_release, read_kernel_config
from ...host.scrub import scrub

_INITRDS = ("/boot/initrd.img-{}", "/boot/initramfs-{}.img", "/boot/initrd-{}")
_RELEASE = re.compile(r"(?:vmlinu[xz]|Image)-(\d+\.\d+[^/]*)$")
_DISPENSABLE = {"nofail", "_netdev", "x-systemd.automount"}


class NextKernel(TypedDict):
    release: str
    source: str
    """How it is known."""
    is_presumed: bool
    defects: list[str]
    lost_modules: dict[str, str]
    """Of those that the running kernel has, each with what the machine uses it for, if that shows."""
    loaded: list[str]
    """Of the modules that were asked for."""
    lost_options: list[str]


def probe_next_kernel(host: Host, modules: list[str], options: list[str]) -> NextKernel:
    if host.exists("/run/ostree/staged-deployment"):
        raise NodeError("ostree has staged another system, whose kernel cannot be seen from this one")
    running = kernel_release(host)
    try:
        loader = find_loader(host)
        source = loader.where
    except NodeError as error:
        loader, source = None, describe(error)
    image = _image(host, loader.kernel) if loader and loader.kernel else ""
    named = _RELEASE.search(image) or _RELEASE.search(host.realpath(image))
    release = named.group(1) if named else _newest(host, running)
    defects = _file_defects(host, loader, image, release) if loader and named else []
    has_modules = host.exists(f"/lib/modules/{release}/modules.dep")
    if not has_modules and host.lines("/proc/modules"):
        defects.append(f"/lib/modules/{release}/modules.dep is missing")
    uses = _uses(host, running, modules)
    present = {**dict.fromkeys(_known(host, running) & set(modules), ""), **uses}
    kept = _known(host, release) if has_modules else present
    denied = [name for value in _values(loader, "module_blacklist") for name in map(module_name, value.split(","))]
    now, later = read_kernel_config(host, running), read_kernel_config(host, release)
    lost_options = [name for name in options if later.file and now.value(name) and not later.value(name)]
    return NextKernel(
        release=release,
        source=source,
        is_presumed=not named,
        defects=[*defects, *(f"its root, {root}, does not exist" for root in _absent_roots(host, loader))],
        lost_modules={name: use for name, use in sorted(present.items()) if name not in kept or name in denied},
        loaded=[name for name in modules if name in uses],
        lost_options=lost_options,
    )


def probe_absent_devices(host: Host) -> dict[str, str]:
    """Return the devices without which systemd does not finish booting, each with its line of fstab."""
    return {
        scrub(line.source): f"/etc/fstab:{line.number}"
        for line in fstab.parse(host.read_bytes("/etc/fstab") or b"")
        if line.at_boot and line.type != "swap" and _DISPENSABLE.isdisjoint(line.options)
        if _is_absent(host, line.device)
    }


def _is_absent(host: Host, device: str) -> bool:
    """The kernel makes no node for /dev/root, and only udev makes those of /dev/disk."""
    is_visible = device != "/dev/root" and (not device.startswith("/dev/disk/") or host.exists("/dev/disk"))
    return device.startswith("/dev/") and is_visible and not host.exists(device)


def _absent_roots(host: Host, loader: Loader | None) -> list[str]:
    """grubby and GRUB leave variables in a command line."""
    roots = [loader.root] if loader and loader.root else _values(loader, "root")[-1:]
    return [root for root in roots if "$" not in root and _is_absent(host, fstab.device_of(root))]


def _values(loader: Loader | None, name: str) -> list[str]:
    return [value or "" for key, value in map(kernel_args.parts, loader.words if loader else ()) if key == name]


def _image(host: Host, stated: str) -> str:
    """The loader's path starts at its own filesystem, which may be /boot or hold subvolumes."""
    return next(filter(host.exists, (f"/boot{stated}", stated)), f"/boot/{os.path.basename(stated)}")


def _newest(host: Host, running: str) -> str:
    """Loaders take the newest by default. A removed kernel can leave its folder behind, but no module."""

    def flavour(release: str) -> list[str]:
        return re.findall(r"-(\w+)\+?$", release)

    installed = [name for name in host.listdir("/lib/modules") if host.listdir(f"/lib/modules/{name}/kernel")]
    alike = [name for name in installed if flavour(name) == flavour(running)] or installed
    return max(alike, key=lambda name: list(map(int, re.findall(r"\d+", name))), default=running)


def _file_defects(host: Host, loader: Loader, image: str, release: str) -> list[str]:
    def initrd_of(release: str) -> str | None:
        return next(filter(host.exists, (pattern.format(release) for pattern in _INITRDS)), None)

    def is_empty(path: str) -> bool:
        status = host.stat(path)
        return status is None or status.st_size == 0

    initrd = initrd_of(release)
    defects = [f"{path} is missing or empty" for path in (image, initrd) if path and is_empty(path)]
    is_named = loader.kind == "grubby" or re.search(rf"initr\S+-{re.escape(release)}", host.read(loader.path) or "")
    if not initrd and (is_named or initrd_of(kernel_release(host))):
        defects.append("it has no initial RAM disk in /boot")
    return defects


def _uses(host: Host, running: str, wanted: list[str]) -> dict[str, str]:
    """Of the loaded modules, those that matter. Others come and go between releases."""
    loaded = {line.partition(" ")[0]: line for line in host.lines("/proc/modules")}
    on_disk = _known(host, running)
    uses = dict.fromkeys(wanted, "")
    # One that is not on disk comes from a driver's container, which builds it again.
    uses.update({name: "an out-of-tree driver" for name in on_disk if re.search(r"\(\w*O", loaded.get(name, ""))})
    for mount in mountinfo.parse(host.lines("/proc/self/mountinfo")):
        if mount.source.startswith("/dev/"):
            uses[mount.type] = "a mounted filesystem"
    for link in host.glob("/sys/class/net/*/device/driver/module"):
        uses[os.path.basename(host.realpath(link))] = f"the interface {link.split('/')[4]}"
    return {name: use for name, use in uses.items() if name in loaded}


def _known(host: Host, release: str) -> set[str]:
    lines = (line for name in ("dep", "builtin") for line in host.lines(f"/lib/modules/{release}/modules.{name}"))
    return {module_name(line.partition(":")[0]) for line in lines if line}

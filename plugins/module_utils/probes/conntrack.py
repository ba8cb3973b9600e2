"""The conntrack program, and the package manager that could install it."""

from __future__ import annotations

from typing import TypedDict

from ..host import Host

INSTALL_COMMANDS = {
    "apt-get": "install -y --no-install-recommends --no-remove -o DPkg::Lock::Timeout=120 conntrack",
    "dnf": "install -y conntrack-tools",
    "tdnf": "install -y conntrack-tools",
    "yum": "install -y conntrack-tools",
    "zypper": "--non-interactive install --no-recommends conntrack-tools",
    "pacman": "-S --noconfirm --needed conntrack-tools",
    "apk": "add conntrack-tools",
}


class Conntrack(TypedDict):
    path: str | None
    package_manager: str | None


def probe_conntrack(host: Host) -> Conntrack:
    # An image-based system has a package manager that cannot install into the running system.
    is_image = host.exists("/run/ostree-booted") or bool(host.which("transactional-update"))
    manager = None if is_image else next((name for name in INSTALL_COMMANDS if host.which(name)), None)
    return Conntrack(path=host.which("conntrack"), package_manager=manager)

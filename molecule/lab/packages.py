"""Debian's packages that few tests need. They are unpacked into the running VM, so the image need not hold them.

Their maintainer scripts would take minutes under emulation and do not run: a test enables what it needs.
"""

import tempfile
from pathlib import Path

from . import debian, vm
from .cache import cached
from .host import run, run_as_root
from .machine import Machine
from .paths import CACHE

_SUITES = {12: "bookworm", 13: "trixie"}
# By release, what each name brings.
PACKAGES = {
    12: {
        "cloud-init": "cloud-init",
        "crun": "crun",
        "firewalld": "firewalld nftables",
        "network-manager": "network-manager dnsmasq-base",
        "selinux": "policycoreutils",
        "tuned": "tuned",
    },
    13: {"incus": "incus-base"},
}


def install(name: str, release: int = debian.DEFAULT_RELEASE) -> None:
    _deliver(_files(name, release))


def install_selinux_policy() -> None:
    """Debian's policy, set to permissive. It is compiled here, which the VM would take long to do."""
    options = ("--variant=essential", "--format=null", "--include=selinux-policy-default")

    def build(target: Path) -> None:
        target.touch()
        keep = f'--customize-hook=tar -C "$1" -cf {target} etc/selinux'
        run_as_root("mmdebstrap", *options, keep, _SUITES[debian.DEFAULT_RELEASE])

    _deliver(cached("selinux-policy", options, build))


def _deliver(archive: Path) -> None:
    vm.unpack(archive)
    Machine().sh("systemd-sysusers; systemctl daemon-reload; systemctl reload dbus || true")


def _files(name: str, release: int) -> Path:
    downloads = _downloads(release)

    def build(target: Path) -> None:
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            run("tar", "-C", scratch, "-xf", downloads, name)
            for package in Path(scratch, name).glob("*.deb"):
                run("dpkg-deb", "--extract", package, f"{scratch}/root")
            run("tar", "-C", f"{scratch}/root", "--exclude=./usr/share/doc", "--exclude=locale", "-cf", target, ".")

    return cached(f"package-{name}", [downloads.name], build)


def _downloads(release: int) -> Path:
    """A folder for each name, with the packages that the image lacks for it."""
    image = debian.root_filesystem(release)

    def build(target: Path) -> None:
        target.touch()
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            run("tar", "-C", scratch, "-xf", image, "./var/lib/dpkg/status")
            hooks = [
                f'mkdir -p "$1/debs/{name}/partial" && APT_CONFIG="$MMDEBSTRAP_APT_CONFIG" apt-get install --yes'
                f" --download-only -o Dir::State::status={scratch}/var/lib/dpkg/status"
                f' -o Dir::Cache::Archives="$1/debs/{name}" {packages}'
                for name, packages in PACKAGES[release].items()
            ]
            hooks.append(f'tar -C "$1/debs" --exclude=partial -cf {target} {" ".join(PACKAGES[release])}')
            options = ["--variant=extract", "--format=null", *(f"--extract-hook={hook}" for hook in hooks)]
            run_as_root("mmdebstrap", *options, _SUITES[release])

    return cached(f"packages-{release}", [image.name, repr(PACKAGES[release])], build)

"""Debian's part of the node: the root filesystem, and single packages from later releases."""

from pathlib import Path

from .cache import cached
from .host import run, run_as_root

DEFAULT_RELEASE = 12
_SUITES = {12: "bookworm", 13: "trixie"}
_INSTALLED = (
    *("systemd-sysv", "udev", "dbus", "kmod", "procps", "iproute2", "iptables", "openssh-server", "sudo", "python3"),
    *("linux-image-cloud-amd64", "grub-pc-bin", "grub2-common", "busybox-static", "apt-utils"),
    *("containerd", "containernetworking-plugins", "conntrack", "docker.io", "lxc", "lxcfs", "lxd"),
    *("e2fsprogs", "btrfs-progs", "fdisk", "gdisk", "openssl", "curl"),
)
# Only the default release serves as a hypervisor.
_FOR_GUESTS = ("docker.io", "lxc", "lxcfs", "lxd")
# In the image's own apt repository, for tests to install.
_AVAILABLE = ("conntrack", "dphys-swapfile", "ipset", "systemd-resolved", "systemd-zram-generator", "zram-tools")


def root_filesystem(release: int) -> Path:
    """Debian as a tar file."""
    installed = [name for name in _INSTALLED if release == DEFAULT_RELEASE or name not in _FOR_GUESTS]
    options = (
        "--variant=apt",
        "--format=tar",
        f"--include={','.join(installed)}",
        "--dpkgopt=force-unsafe-io",
        "--dpkgopt=path-exclude=/usr/share/doc/*",
        "--dpkgopt=path-exclude=/usr/share/locale/*",
        "--dpkgopt=path-exclude=/usr/share/man/*",
        # The lab brings its own small initrd.
        '--essential-hook=chroot "$1" dpkg-divert --quiet --no-rename /usr/sbin/update-initramfs',
        '--essential-hook=ln -s /bin/true "$1/usr/sbin/update-initramfs"',
        '--customize-hook=mkdir -p "$1/srv/apt/partial"',
        '--customize-hook=APT_CONFIG="$MMDEBSTRAP_APT_CONFIG" apt-get install --yes --download-only --reinstall'
        f' -o Dir::Cache::Archives="$1/srv/apt" {" ".join(_AVAILABLE)}',
        "--customize-hook=chroot \"$1\" sh -c 'cd /srv/apt && apt-ftparchive packages . > Packages'",
    )
    return cached(f"debian-{release}", options, lambda tar: run_as_root("mmdebstrap", *options, _SUITES[release], tar))


def unpack(package: str, suite: str, folder: Path) -> None:
    """Unpack a package of another Debian release, with its dependencies, without installing it."""
    archive = folder / "unpacked.tar"
    # The index of a testing suite expires within a week, so a mirror's copy often has. Its signature is still checked.
    options = ["--variant=extract", "--skip=output/dev", "--aptopt=Acquire::Check-Valid-Until false"]
    run_as_root("mmdebstrap", *options, f"--include={package}", suite, archive)
    run("tar", "-xf", archive, "-C", folder, "./usr")

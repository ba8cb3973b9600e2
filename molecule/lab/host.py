"""Commands and packages on the machine that hosts the lab."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .errors import LabError

PACKAGE_OF_PROGRAM = {
    "cpio": "cpio",
    "mke2fs": "e2fsprogs",
    "mmdebstrap": "mmdebstrap",
    "qemu-img": "qemu-utils",
    "qemu-system-x86_64": "qemu-system-x86",
    "sfdisk": "fdisk",
    "ssh": "openssh-client",
    "xz": "xz-utils",
}
DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def announce(message: str) -> None:
    print(f"lab: {message}", file=sys.stderr, flush=True)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        words = " ".join(map(str, command))
        raise LabError(f"{words} exited {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def run_as_root(*command: str | Path) -> str:
    return run(*command) if os.geteuid() == 0 else run("sudo", *command)


def install_missing_packages() -> None:
    search_path = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])
    missing = [name for program, name in PACKAGE_OF_PROGRAM.items() if not shutil.which(program, path=search_path)]
    if not DEBIAN_KEYRING.exists():
        missing.append("debian-archive-keyring")
    if not missing:
        return
    if not shutil.which("apt-get"):
        raise LabError(f"install the equivalents of these Debian packages: {', '.join(missing)}")
    announce(f"installing {', '.join(missing)}")
    # One dead third-party source fails the update; the install says whether that matters.
    try:
        run_as_root("apt-get", "update")
    except LabError as error:
        announce(str(error))
    run_as_root(
        "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends", *missing
    )

"""The QEMU process: start, stop, and return to the snapshot of a healthy node. Callers hold `vm_lock`."""

import os
import re
import select
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from . import bytecode, programs
from .access import write_access_files
from .cache import cached
from .debian import DEFAULT_RELEASE
from .disk import disk_image
from .errors import LabError
from .host import install_missing_packages, run
from .lock import vm_lock
from .machine import Machine, close_connections
from .paths import CACHE, CONSOLE_LOG, PACKAGE, socket_dir
from .qmp import monitor_command

SNAPSHOT = "healthy"
HARDWARE = (
    *("-nodefaults", "-display", "none", "-machine", "pc", "-smp", "2", "-m", "2048"),
    *("-device", "virtio-blk-pci,drive=system,bootindex=0", "-device", "virtio-blk-pci,drive=delivery"),
    *("-device", "virtio-net-pci,netdev=net,romfile=", "-device", "virtio-rng-pci"),
)
WORKING_DISK = CACHE / "working.qcow2"
# Names the file that the working disk is a copy of.
WORKING_SOURCE = CACHE / "working.source"
# A read-only second disk. Rewriting it hands the VM a large program far faster than SSH would.
DELIVERY_DISK = CACHE / "delivery.img"
DELIVERY_BYTES = 512 << 20


class Setup(NamedTuple):
    """Slow work on the running VM, kept as a snapshot of its own."""

    name: str
    inputs: Callable[[], list[str]]
    perform: Callable[[], None]


def _monitor(command_line: str) -> str:
    return monitor_command(socket_dir() / "monitor", command_line)


def _monitor_silently(command_line: str) -> None:
    if complaint := _monitor(command_line):
        raise LabError(f"{command_line}: {complaint}")


def _accelerator() -> tuple[str, ...]:
    # /dev/kvm can exist where its guests hang, so the CPU must show the feature too.
    if os.access("/dev/kvm", os.W_OK) and re.search(r"\b(vmx|svm)\b", Path("/proc/cpuinfo").read_text()):
        return ("-accel", "kvm", "-cpu", "host")
    return ("-accel", "tcg,thread=multi", "-cpu", "qemu64")


def _launch(disk: Path, *options: str) -> None:
    with DELIVERY_DISK.open("wb") as delivery:
        delivery.truncate(DELIVERY_BYTES)
    run(
        *("qemu-system-x86_64", *_accelerator(), *HARDWARE, *options),
        *("-drive", f"id=system,if=none,format=qcow2,cache=unsafe,file={disk}"),
        *("-drive", f"id=delivery,if=none,format=raw,readonly=on,file={DELIVERY_DISK}"),
        *("-netdev", "user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:0-10.0.2.15:22"),
        *("-serial", f"file:{CONSOLE_LOG}", "-qmp", f"unix:{socket_dir()}/monitor,server=on,wait=off"),
        *("-daemonize", "-pidfile", socket_dir() / "pid"),
    )
    write_access_files(_forwarded_to(22))


def _forwarded_to(port: int) -> int:
    found = re.search(rf"HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)\s+\S+\s+{port}\s", _monitor("info usernet"))
    if not found:
        raise LabError(f"QEMU does not forward port {port}")
    return int(found[1])


def forward(port: int) -> int:
    """Return a port of this machine's loopback that leads to one of the VM's, until the VM is reset."""
    _monitor_silently(f"hostfwd_add tcp:127.0.0.1:0-10.0.2.15:{port}")
    return _forwarded_to(port)


def _save_snapshot() -> None:
    Machine().sh("sync")
    close_connections()
    _monitor_silently(f"savevm {SNAPSHOT}")


def _healthy_disk(release: int) -> Path:
    """An overlay of the disk image that holds the snapshot."""
    image = disk_image(release)

    def build(target: Path) -> None:
        run("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", image, target)
        _launch(target)
        try:
            node = Machine()
            node.wait_for_boot()
            node.run_script("import-pod-image.sh")
            if not (outcome := node.kubelet_outcome()).up:
                raise LabError(f"the new image is not healthy: {outcome}")
            _save_snapshot()
        finally:
            stop()

    qemu_version = run("qemu-system-x86_64", "--version")
    import_script = (PACKAGE / "scripts/import-pod-image.sh").read_text()
    inputs = [str(image), qemu_version, import_script, *_accelerator(), *HARDWARE]
    return cached(f"snapshot-{release}", inputs, build)


def _disk_after(setup: Setup, base: Path, name: str) -> Path:
    def build(target: Path) -> None:
        shutil.copyfile(base, target)
        _launch(target, "-loadvm", SNAPSHOT)
        try:
            _set_clock()
            setup.perform()
            _save_snapshot()
        finally:
            stop()

    return cached(name, [str(base), *setup.inputs()], build)


def _disk(release: int, setups: Sequence[Setup]) -> Path:
    """The healthy disk, after these steps, with the bytecode of this checkout in its snapshot. Stops the VM."""
    stop()
    disk, name = _healthy_disk(release), str(release)
    for setup in (*setups, Setup("warm", bytecode.inputs, bytecode.fill)):
        name = f"{setup.name}-{name}"
        disk = _disk_after(setup, disk, name)
    return disk


def _set_clock() -> None:
    node = Machine()
    node.sh("true")  # Connect first, so that the time is fresh when it arrives.
    node.sh(f"date --set=@{time.time():.3f}")


def is_running() -> bool:
    try:
        _monitor("info status")
    except (FileNotFoundError, ConnectionError):
        return False
    return True


def process_id() -> int:
    return int((socket_dir() / "pid").read_text())


def start(release: int = DEFAULT_RELEASE) -> bool:
    """Start the VM, building what is missing. Returns False if it was running already."""
    if is_running():
        _monitor("cont")
        return False
    reset(release)
    return True


def stop() -> None:
    close_connections()
    if not is_running():
        return
    # QEMU locks its disk until the very end, so wait for the process and not for its socket.
    process = os.pidfd_open(process_id())
    try:
        with suppress(ConnectionError):
            _monitor("quit")
        select.select([process], [], [], 60)
    finally:
        os.close(process)


def reset(release: int = DEFAULT_RELEASE, setups: Sequence[Setup] = ()) -> None:
    """Leave a running VM of that Debian release in the healthy state, with the right time."""
    install_missing_packages()
    # Loading a snapshot undoes all writes, so a disk that was in use until now needs no new copy.
    in_use = WORKING_SOURCE.read_text() if is_running() and WORKING_SOURCE.exists() else None
    source = _disk(release, setups)
    if in_use != str(source):
        WORKING_SOURCE.unlink(missing_ok=True)
        shutil.copyfile(source, WORKING_DISK)
        WORKING_SOURCE.write_text(str(source))
    # A new process, because an emulated time stamp counter never runs backwards: after `loadvm` the guest
    # would see its uptime leap, and systemd's watchdogs would kill journald and udevd.
    _launch(WORKING_DISK, "-loadvm", SNAPSHOT)
    _set_clock()


def pause() -> None:
    """Pause the VM until it is next used, so that a crash loop left by a test burns no CPU."""
    _monitor("stop")


@contextmanager
def running() -> Iterator[None]:
    """Keep the VM up for a block, and stop it afterwards only if it was started here. Takes the lock itself."""
    started_here = False
    if not is_running():
        with vm_lock():
            started_here = start()
    try:
        yield
    finally:
        if started_here:
            with vm_lock():
                stop()


def install(program: str) -> None:
    """Put a program of programs.py in the VM's /usr/bin."""
    unpack(programs.archive(program))


def unpack(archive: Path) -> None:
    """Extract a tar file over the VM's root."""
    with archive.open("rb") as source, DELIVERY_DISK.open("r+b") as delivery:
        shutil.copyfileobj(source, delivery)
    Machine().sh("""
        blockdev --flushbufs /dev/vdb
        tar -C / --no-same-owner --keep-directory-symlink --no-overwrite-dir --blocking-factor=2048 -xf /dev/vdb
    """)

"""File locks, so that several runs can share one VM and one cache."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .paths import CACHE

# Set while the VM is held, so that child processes do not wait for their own parent.
HELD_VARIABLE = "KUBEREADY_LAB_HELD"


@contextmanager
def file_lock(name: str) -> Iterator[None]:
    folder = CACHE / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / name).open("w") as handle:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield


@contextmanager
def vm_lock() -> Iterator[None]:
    if os.environ.get(HELD_VARIABLE):
        yield
        return
    with ExitStack() as held:
        # Without the queue, a run that locks again at once would starve the others.
        with file_lock("vm-queue"):
            held.enter_context(file_lock("vm"))
        os.environ[HELD_VARIABLE] = "1"
        held.callback(os.environ.pop, HELD_VARIABLE)
        yield

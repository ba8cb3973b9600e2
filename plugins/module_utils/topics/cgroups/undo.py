"""Puts the boot arguments back, for the next boot."""

from __future__ import annotations

from ...change.change import Change
from ...change.undo import Gate, Kept, Moot, PutBack, TakenBack, Undo, Wait, put_back
from ...change.undo_log import Entry
from ...formats import kernel_args
from ...host.boot_loader import find_loader
from .fix import ensure_boot_args
from .grub import DROP_IN, PLAN_TO_REGENERATE
from .grubby import GRUBBY, is_rewritten, update_entries

BOOT_ARGS = Gate(
    "boot_args", impact="next boot", consent="boot_args", is_free_without_kubelet=False, hypervisor_consent=None
)


def _file(path: str) -> PutBack | Kept:
    # Kernels come and go, and each boot writes grubenv, so an old copy would be wrong.
    if is_rewritten(path):
        return Kept("{path} gets its old arguments from grubby, not from its backup {backup}")
    regenerate = f"The old one may name kernels that are gone: remove {DROP_IN}, and generate it anew"
    return PutBack(
        by_hand=regenerate if path.endswith("grub.cfg") else put_back(path).by_hand,
        afterwards="the kernel keeps its arguments until the next boot",
    )


def _reverse_grubby(change: Change, entry: Entry) -> None:
    loader, present, absent = find_loader(change.host), entry["removed"], entry["added"]
    if not set(absent) <= set(loader.words) or kernel_args.changed(loader.words, present, absent) == loader.words:
        return
    if entry.get("only_entries"):
        update_entries(change, loader, present, absent)
    else:  # Release 1.0 let grubby edit /etc/default/grub, and kept no backup of it.
        ensure_boot_args(change, present, absent)


UNDO = Undo(
    "boot_args",
    waits=Wait(BOOT_ARGS, "put the boot arguments back"),
    files=_file,
    steps={GRUBBY: TakenBack(_reverse_grubby), PLAN_TO_REGENERATE: Moot("only check mode takes it")},
)

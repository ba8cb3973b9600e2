"""The undo of every fix module."""

from __future__ import annotations

from ..change.undo import Undo
from ..node import last_good, run_mark, service_edit_undo, service_undo
from . import shipped

_FILES = (last_good, run_mark, service_undo, service_edit_undo, *shipped.undo_files())
UNDOS: tuple[Undo, ...] = tuple(file.UNDO for file in _FILES if hasattr(file, "UNDO"))
GATES = {gate.name: gate for undo in UNDOS for gate in undo.gates}

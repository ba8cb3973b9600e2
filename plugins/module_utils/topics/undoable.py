"""The one list of the fix modules' undos. Ansible ships to a node only what it sees imported."""

from __future__ import annotations

from ..change.undo import Undo
from ..node import last_good, run_mark, service_edit_undo, service_undo
from .certificates import token as certificates_token
from .certificates import undo as certificates_undo
from .cgroups import undo as cgroups_undo
from .cni import undo as cni_undo
from .conntrack import undo as conntrack_undo
from .control_plane import undo as control_plane_undo
from .guest import undo as guest_undo
from .kernel_modules import undo as kernel_modules_undo
from .kmsg import undo as kmsg_undo
from .resources import undo as resources_undo
from .runtime import undo as runtime_undo
from .storage import undo as storage_undo
from .swap import undo as swap_undo
from .sysctl import undo as sysctl_undo
from .volumes import undo as volumes_undo

_FILES = (
    last_good,
    run_mark,
    service_undo,
    service_edit_undo,
    certificates_token,
    certificates_undo,
    cgroups_undo,
    cni_undo,
    conntrack_undo,
    control_plane_undo,
    guest_undo,
    kernel_modules_undo,
    kmsg_undo,
    resources_undo,
    runtime_undo,
    storage_undo,
    swap_undo,
    sysctl_undo,
    volumes_undo,
)
UNDOS: tuple[Undo, ...] = tuple(file.UNDO for file in _FILES)
GATES = {gate.name: gate for undo in UNDOS for gate in undo.gates}

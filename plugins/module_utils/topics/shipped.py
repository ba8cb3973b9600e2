"""The one list of the topics' probes, guesses and undos. Ansible ships to a node what it sees imported."""

# ruff: noqa: F401
from __future__ import annotations

from types import ModuleType

from .apiserver import guess as apiserver_guess
from .apiserver import probe as apiserver_probe
from .boot import probe as boot_probe
from .certificates import guess as certificates_guess
from .certificates import probe as certificates_probe
from .cgroups import probe as cgroups_probe
from .cloud import probe as cloud_probe
from .cni import guess as cni_guess
from .cni import probe as cni_probe
from .conntrack import guess as conntrack_guess
from .conntrack import probe as conntrack_probe
from .control_plane import etcd as control_plane_etcd
from .control_plane import files as control_plane_files
from .control_plane import guess as control_plane_guess
from .control_plane import probe as control_plane_probe
from .dns import guess as dns_guess
from .dns import probe as dns_probe
from .firewall import guess as firewall_guess
from .firewall import probe as firewall_probe
from .guest import confinement as guest_confinement
from .guest import guess as guest_guess
from .guest import probe as guest_probe
from .health import guess as health_guess
from .health import probe as health_probe
from .inotify import probe as inotify_probe
from .install import probe as install_probe
from .install import traffic as install_traffic
from .kernel_log import guess as kernel_log_guess
from .kernel_log import probe as kernel_log_probe
from .kernel_modules import probe as kernel_modules_probe
from .kmsg import probe as kmsg_probe
from .kubelet import checkpoints as kubelet_checkpoints
from .kubelet import guess as kubelet_guess
from .kubelet import healthz as kubelet_healthz
from .ports import guess as ports_guess
from .ports import probe as ports_probe
from .resources import guess as resources_guess
from .resources import probe as resources_probe
from .runtime import databases as runtime_databases
from .runtime import guess as runtime_guess
from .runtime import parts as runtime_parts
from .runtime import registry as runtime_registry
from .storage import folders as storage_folders
from .storage import guess as storage_guess
from .storage import largest as storage_largest
from .storage import probe as storage_probe
from .swap import probe as swap_probe
from .swap import sources as swap_sources
from .sysctl import probe as sysctl_probe
from .unit import guess as unit_guess
from .unit import probe as unit_probe
from .volumes import guess as volumes_guess
from .volumes import probe as volumes_probe


def undo_files() -> list[ModuleType]:
    """Apart, since under Mitogen an audit has to import all the rest."""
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

    return list(locals().values())

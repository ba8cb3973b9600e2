"""What containerd, or its CRI plugin, rejects. Sources: its server/config/config.go and cri/config/config.go."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator

from ...model.errors import Undecidable
from ...model.version import Version
from ..survey import Pending
from .containerd import CRI, CRI_IMAGES, CRI_RUNTIME, DEFAULT_CNI_BIN, RUNC, Config, Found
from .disk import Disk
from .problem import Edit, Problem
from .toml_file import Key, TomlFile, lookup

_TYPES: dict[Key, type] = {
    ("version",): int,
    ("root",): str,
    ("state",): str,
    ("oom_score",): int,
    ("imports",): list,
    ("disabled_plugins",): list,
    ("required_plugins",): list,
    ("plugins",): dict,
    ("grpc", "address"): str,
}
_TYPE_NAMES = {int: "a number", str: "a string", list: "a list of strings", dict: "a table"}
_FULL_NAMES = {
    "cri": CRI,
    **{name: f"io.containerd.snapshotter.v1.{name}" for name in ("aufs", "btrfs", "devmapper", "zfs")},
    **{name: f"io.containerd.internal.v1.{name}" for name in ("opt", "restart", "tracing")},
}


def problems_of(config: Config, disk: Disk) -> list[Problem]:
    problems = list(config.loaded.problems)
    for file in config.loaded.files:
        problems += list(_wrong_types(file)) or [*_wrong_version(config, file), *_wrong_names(config, file)]
    if config.is_whole:
        problems += [*_wrong_runtime(config), *_wrong_registry(config, disk), *_wrong_cni(config)]
    return problems


def _wrong_types(file: TomlFile) -> Iterator[Problem]:
    for key, wanted in _TYPES.items():
        value = lookup(file.data, key)
        items = value if isinstance(value, list) else []
        if value is not None and (type(value) is not wanted or not all(isinstance(item, str) for item in items)):
            yield Problem("exits", file.where(key), f"{'.'.join(key)} must be {_TYPE_NAMES[wanted]}")


def _newest_file_version(version: Version) -> int | None:
    """Before the check came in, a newer file was read as version 2."""
    if version < (1, 6, 32) or (1, 7) <= version < (1, 7, 17):
        return None
    return 2 if version < (2, 0) else 3 if version < (2, 3) else 4 if version < (2, 4) else None


def _wrong_version(config: Config, file: TomlFile) -> Iterator[Problem]:
    stated, newest = file.data.get("version", 1), _newest_file_version(config.version)
    if newest and stated > newest:
        text = f"containerd {config.version} reads config versions up to {newest}, and this is version {stated}"
        yield Problem("exits", file.where(("version",)), text)
    elif (2, 3) <= config.version < (2, 3, 5) and config.file_version(config.loaded.files[0]) in range(2, stated):
        yield Problem("exits", file.where(("version",)), "an import has a newer config version than the main file")


def _wrong_names(config: Config, file: TomlFile) -> Iterator[Problem]:
    is_short = config.file_version(file) == 1
    if config.version >= (2, 0):
        cri_names = {"cri", CRI, CRI_RUNTIME, CRI_IMAGES}
    else:
        cri_names = {"cri"} if is_short else {"cri", CRI}
    for key in (("disabled_plugins",), ("required_plugins",)):
        for name in file.data.get(key[0], []):
            drop = Edit(file.path, key, "drop_item", name)
            disables_cri = key == ("disabled_plugins",) and name in cri_names
            if not is_short and not _is_full_name(name, config.version):
                renaming = [drop, Edit(file.path, key, "add_item", _FULL_NAMES[name])] if name in _FULL_NAMES else []
                text = f'{key[0]} has the short name "{name}", which only config version 1 allows'
                yield Problem("exits", file.where(key), text, [drop] if disables_cri else renaming)
            elif disables_cri:
                yield Problem("cri_disabled", file.where(key), f'disabled_plugins has "{name}"', [drop])
    for name in file.data.get("plugins", {}) if not is_short and config.version < (2, 0) else ():
        if not _is_full_name(name, config.version):
            text = f"[plugins.{name}] is a short name, which only config version 1 allows"
            yield Problem("exits", file.where(("plugins", name)), text)


def _is_full_name(name: str, version: Version) -> bool:
    return "." in name if version >= (2, 0) else name.startswith("io.containerd.") and name.count(".") >= 3


def _wrong_runtime(config: Config) -> Iterator[Problem]:
    if config.default_runtime not in config.runtimes:
        where = config.find(CRI_RUNTIME, "containerd", "default_runtime_name")[-1].where
        yield Problem("cri_fails", where, f'default_runtime_name is "{config.default_runtime}", which is not defined')
        return
    for legacy in config.find(CRI_RUNTIME, "systemd_cgroup") if config.version < (2, 0) else ():
        if legacy.value is True and config.runtime_type != "io.containerd.runtime.v1.linux":
            text = "systemd_cgroup = true is for a runtime that is gone; the key is now SystemdCgroup, under options"
            yield Problem("cri_fails", legacy.where, text, [_deletion(legacy), *config.driver_edits("systemd")])
    if not config.runtime_type:
        table = config.find(CRI_RUNTIME, *config.runtime_key)[-1]
        edits = [Edit(table.file.path, (*table.key, "runtime_type"), "set", RUNC)]
        text = f"the runtime {config.default_runtime} has no runtime_type"
        yield Problem("no_pods", table.where, text, edits if config.default_runtime == "runc" else [])
    if (found := config.systemd_cgroup) and not isinstance(found.value, bool):
        edits = [Edit(found.file.path, found.key, "set", found.value == "true")]
        text = "SystemdCgroup must be true or false, without quotes"
        yield Problem("no_pods", found.where, text, edits if found.value in ("true", "false") else [])


def _wrong_registry(config: Config, disk: Disk) -> Iterator[Problem]:
    """Either key may go only if the other says all that it does: both decide where images come from."""
    mirrors = [found for found in config.find(CRI_IMAGES, "registry", "mirrors") if isinstance(found.value, dict)]
    hosts = {host for found in mirrors for host in found.value}
    directories = config.text(CRI_IMAGES, "registry", "config_path")
    paths = config.find(CRI_IMAGES, "registry", "config_path")
    is_cleared = any(config.file_version(found.file) >= 3 for found in paths)
    if hosts and not directories and not is_cleared and (2, 2) <= config.version < (2, 2, 2):
        text = f"{config.version} gives registry.config_path a default, and so refuses registry.mirrors; use 2.2.2"
        yield Problem("cri_fails", mirrors[-1].where, text)
    if not hosts or not directories:
        return
    try:
        listed = disk.names(*(f"{glob.escape(directory)}/*" for directory in directories.split(":")))
    except (Pending, Undecidable):
        redundant = []
    else:
        configured = {os.path.basename(path) for matches in listed.values() for path in matches}
        redundant = paths if not configured else mirrors if hosts <= configured else []
    text = "registry.mirrors and registry.config_path are both set, and only one may be"
    yield Problem("cri_fails", paths[-1].where, text, [_deletion(found) for found in redundant])


def _wrong_cni(config: Config) -> Iterator[Problem]:
    single, several = config.find(CRI_RUNTIME, "cni", "bin_dir"), config.find(CRI_RUNTIME, "cni", "bin_dirs")
    if config.version < (2, 1) or not (single and single[-1].value and several):
        return
    if several[-1].value not in ([], [DEFAULT_CNI_BIN]):
        edits = [_deletion(found) for found in single] if single[-1].value in config.cni_bin_directories else []
        yield Problem("cri_fails", single[-1].where, "cni.bin_dir and cni.bin_dirs are both set", edits)


def _deletion(found: Found) -> Edit:
    return Edit(found.file.path, found.key, "delete")

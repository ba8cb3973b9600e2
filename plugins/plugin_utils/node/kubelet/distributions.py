"""The kubelet and the runtime that a distribution runs, described as if each had a command line of its own."""

from __future__ import annotations

import os
from typing import Any, NotRequired, TypedDict

from ....module_utils.host.api.kubeconfig_outline import KubeconfigOutline
from ....module_utils.host.api.kubeconfig_selection import Selection
from ....module_utils.host.systemd import Unit
from ....module_utils.node.distribution import DistributionLaunch, probe_api_port, probe_kubeconfig, probe_log_since
from ....module_utils.node.files import RawFile, content_of, probe_file
from ....module_utils.node.kubelet_launch import Launch, LaunchFlag, probe_drop_ins
from ....module_utils.node.platforms import MICROK8S, Layout, Platform
from ...model.version import Version
from ..runtime import toml_file
from ..runtime.containerd import DEFAULT_CNI_BIN, DEFAULT_CNI_CONF
from ..survey import Survey
from . import config_file
from .config import Config, effective_config, is_from_flag
from .flags import flag_settings
from .kubeconfig import read_kubeconfig
from .stated import DOCKER_SOCKET, Options

# Before this, k3s and RKE2 pass their settings as flags, which outrank any file.
_HAS_DROP_INS = (1, 32)
# What they write among the drop-ins at each start: their defaults, and copies of --config and --config-dir.
_DEFAULTS, _COPIES = "00-", {"config": "10-cli-config.conf", "config-dir": "20-cli-config-dir"}
_NO_FILE = RawFile(path="", content=None, error=None, changed_at=None)


class OwnRuntime(TypedDict):
    socket: str
    root: str
    cni_directory: str
    cni_bin_directories: list[str]


class Server(TypedDict):
    """The control plane that a distribution's unit runs."""

    api_port: int | None
    """None on a server that has etcd alone."""
    etcd: str
    """The folder that shows a member of etcd."""
    admin: NotRequired[Selection | None]
    """Leads the node to the credentials with which it asks its own API server."""


class Stated(TypedDict):
    version: str | None
    runs_kubelet: bool
    root_dir: str | None
    settings: dict[str, Any]
    """What the operator has set by options and flags, by dotted key."""
    origins: dict[str, str]
    problem: str | None
    """Why a file could not be read."""
    runtime: NotRequired[OwnRuntime]
    log: NotRequired[str | None]
    """The kubelet's, if that is not the journal."""


class Distribution:
    """All its questions go into one round, so a method may raise Pending."""

    def __init__(
        self, survey: Survey, platform: Platform, layout: Layout, unit: Unit, launch: DistributionLaunch
    ) -> None:
        self._platform, self._layout, self._launch = platform, layout, launch
        self._options = Options(platform, unit["name"], launch)
        self._flags = [*self._own_flags(), *self._options.kubelet_flags]
        self._given = given = {flag["name"]: flag["value"] for flag in self._flags}

        generated = [] if given.get("config") else map(self._path, layout.generated)
        self._generated = [survey.pose(probe_file, path=path) for path in generated]
        self._named = survey.pose(probe_file, path=path) if (path := given.get("config")) else None
        folders = (self._path(layout.drop_ins) if self._has_drop_ins else None, given.get("config-dir"))
        self._own_folder, self._named_folder = (
            survey.pose(probe_drop_ins, directory=folder) if folder else None for folder in folders
        )
        paths = filter(None, map(given.get, ("kubeconfig", "bootstrap-kubeconfig")))
        self._kubeconfigs = [survey.pose(probe_kubeconfig, path=path) for path in paths]
        self._containerd = (
            survey.pose(probe_file, path=self._path(layout.runtime_config)) if layout.runtime_config else None
        )
        admin = self._path(layout.admin_kubeconfig)
        self._api_port = survey.pose(probe_api_port, kubeconfig=admin)
        self._admin = survey.pose(probe_kubeconfig, path=admin) if launch["is_server"] else None
        self._log_file = log = layout.log and (given.get("log-file") or self._path(layout.log))
        self._log = (
            survey.pose(probe_log_since, path=log, since=unit["started_at"] or 0) if log and unit["pid"] else None
        )

    def stated(self) -> Stated:
        given = self._options.kubelet_flags
        settings = list(flag_settings(given))
        return Stated(
            version=self._launch["version"],
            runs_kubelet=self._options.runs_kubelet,
            root_dir=self._given.get("root-dir"),
            settings={key: value for key, value, _ in settings},
            origins={key: origin for key, _, origin in settings},
            problem=next((f"{each['where']}: {each['text']}" for each in self._options.problems), None),
            runtime=self._runtime(),
            log=self._log_file,
        )

    def server(self) -> Server | None:
        if not self._launch["is_server"]:
            return None
        port = self._api_port.answer_or_none() or self._layout.api_port
        admin = self._admin.answer_or_none() if self._admin else None
        return Server(
            api_port=None if self._options.is_on("disable-apiserver") else port,
            etcd=self._path(self._layout.etcd),
            admin=read_kubeconfig(admin)["selection"] if admin else None,
        )

    def kubeconfigs(self) -> list[KubeconfigOutline]:
        return [question.answer() for question in self._kubeconfigs]

    def log(self) -> list[str]:
        return (self._log and self._log.answer_or_none()) or []

    def config(self) -> Config:
        main, drop_ins = self._files()
        config = effective_config(
            Launch(
                binary=self._platform.name,
                binary_found=True,
                version=self._launch["version"],
                flags=[flag for flag in self._flags if flag["name"] not in self._layout.own_flags],
                flag_error=None,
                missing_environment_files=[],
                bad_lines=[],
                drop_ins_opted_in=True,
                config=main,
                drop_ins=drop_ins,
                has_joined=True,
                last_good=_NO_FILE,
            )
        )
        config["problems"][:0] = self._options.problems
        # The defaults of MicroK8s are lines of the operator's file, and are gone once those are.
        if self._platform is not MICROK8S or not self._options.kubelet_flags:
            self._add_defaults(config)
        return config

    @property
    def _has_drop_ins(self) -> bool:
        version = Version.parse(self._launch["version"])
        return bool(self._layout.drop_ins) and (version is None or version >= _HAS_DROP_INS)

    def _path(self, path: str | None) -> str:
        return os.path.normpath(os.path.join(self._options.last("data-dir") or self._layout.data_dir, path or ""))

    def _own_flags(self) -> list[LaunchFlag]:
        paths = {
            **self._layout.paths,
            **self._launch.get("paths", {}),
            "container-runtime-endpoint": self._layout.socket,
        }
        origin = f"{self._platform.title}'s default"
        return [LaunchFlag(name=name, value=self._path(path), origin=origin) for name, path in paths.items()]

    def _files(self) -> tuple[RawFile | None, list[RawFile] | None]:
        """A generated file that is lost or damaged is no fault: the next start writes it anew."""
        named = self._named.answer() if self._named else None
        in_named = self._named_folder.answer() if self._named_folder else []
        if not self._own_folder or in_named is None:
            return named or next(filter(_is_sound, (each.answer() for each in self._generated)), None), in_named
        folder = self._path(self._layout.drop_ins)
        by_name = {os.path.relpath(file["path"], folder): [file] for file in self._own_folder.answer() or []}
        for flag, originals in (("config", [named] if named else []), ("config-dir", in_named)):
            if originals and not self._given[flag].startswith(folder):
                by_name = {name: files for name, files in by_name.items() if not name.startswith(_COPIES[flag])}
                by_name[_COPIES[flag]] = originals
        ordered = ((name, file) for name in sorted(by_name) for file in by_name[name])
        return None, [file for name, file in ordered if _is_sound(file) or not name.startswith(_DEFAULTS)]

    def _add_defaults(self, config: Config) -> None:
        outranks_files = bool(self._layout.drop_ins) and not self._has_drop_ins
        settings, origins = config["settings"], config["origins"]
        for key, value in self._layout.settings.items():
            if is_from_flag(origins.get(key, "")):
                continue
            if key not in settings or outranks_files:
                settings[key], origins[key] = value, f"{self._platform.title}'s default"
            elif isinstance(value, dict) and isinstance(settings[key], dict):
                settings[key] = value | settings[key]
        if "evictionHard" in self._layout.settings:
            config["has_default_thresholds"] = False

    def _runtime(self) -> OwnRuntime:
        uses_docker = self._options.is_on("docker")
        cni = _cni_table(self._containerd.answer()) if self._containerd else {}
        folders = cni.get("bin_dirs") if isinstance(cni.get("bin_dirs"), list) else None
        return OwnRuntime(
            socket=DOCKER_SOCKET if uses_docker else self._layout.socket,
            root="/var/lib/docker" if uses_docker else self._path(self._layout.runtime_root),
            cni_directory=str(cni.get("conf_dir") or DEFAULT_CNI_CONF),
            cni_bin_directories=list(map(str, folders or [cni.get("bin_dir") or DEFAULT_CNI_BIN])),
        )


def _is_sound(file: RawFile) -> bool:
    try:
        return bool(config_file.parse(content_of(file) or b"").settings)
    except config_file.ConfigFileError:
        return False


def _cni_table(file: RawFile) -> dict[str, Any]:
    """Each version of containerd's configuration has it under another plugin."""
    try:
        plugins = toml_file.parse(file["path"], content_of(file) or b"").data["plugins"]
        return next((dict(plugin["cni"]) for plugin in plugins.values() if "cni" in plugin), {})
    except (toml_file.TomlError, AttributeError, KeyError, TypeError, ValueError):
        return {}

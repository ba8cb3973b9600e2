"""What the operator of a distribution has stated. Nothing else of its files becomes a fact."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....module_utils.formats import flags, unit_file
from ....module_utils.node.distribution import OPTIONS, DistributionLaunch
from ....module_utils.node.files import RawFile, content_of
from ....module_utils.node.kubelet_launch import LaunchFlag
from ....module_utils.node.platforms import K0S, MICROK8S, RKE2, Platform
from . import config_file
from .config import Problem, without_secret
from .flags import as_boolean

_MICROK8S_FOLDERS = {"${SNAP_DATA}": "/var/snap/microk8s/current", "${SNAP_COMMON}": "/var/snap/microk8s/common"}
DOCKER_SOCKET = "/run/k3s/cri-dockerd/cri-dockerd.sock"


class _Option(NamedTuple):
    name: str
    value: str
    origin: str


class Options:
    def __init__(self, platform: Platform, unit: str, launch: DistributionLaunch) -> None:
        self._platform, self._is_server = platform, launch["is_server"]
        self._options = [_Option(name, value, f"the environment of {unit}") for name, value in launch["environment"]]
        self.problems: list[Problem] = []
        for file in launch["files"]:
            self._read(file)
        self._options += [_Option(name, value, unit) for name, value in launch["options"]]

    def last(self, name: str) -> str | None:
        return next((option.value for option in reversed(self._options) if option.name == name), None)

    def is_on(self, name: str) -> bool:
        return as_boolean(self.last(name) or "")

    @property
    def runs_kubelet(self) -> bool:
        if self._platform is K0S and self._is_server:
            return self.is_on("enable-worker") or self.is_on("single")
        return not self._is_server or not self.is_on("disable-agent")

    @property
    def kubelet_flags(self) -> list[LaunchFlag]:
        """What is passed straight to the kubelet overrides what the distribution derives."""
        ordered = sorted(self._options, key=lambda option: option.name in ("kubelet-arg", "kubelet-extra-args"))
        return [
            without_secret(LaunchFlag(name=flag.name, value=flag.value, origin=option.origin))
            for option in ordered
            for flag in flags.parse(self._kubelet_words(option.name, option.value))
        ]

    def _read(self, file: RawFile) -> None:
        if file["error"]:
            self.problems.append(Problem(kind="unreadable", where=file["path"], text=file["error"]))
        elif self._platform is MICROK8S:
            self._options += _args_file(file)
        else:
            try:
                self._options = _with_yaml(self._options, file)
            # The parser's own words may quote the token.
            except config_file.ConfigFileError as error:
                text = f"the configuration of {self._platform.title} is not valid YAML"
                self.problems.append(Problem(kind="invalid", where=f"{file['path']}:{error.line or 1}", text=text))

    def _kubelet_words(self, name: str, value: str) -> list[str]:
        match name:
            case "kubelet-arg":
                return [f"--{value.lstrip('-')}"]
            case "kubelet-extra-args":
                return unit_file.split_words(value)
            case "container-runtime-endpoint" | "protect-kernel-defaults" | "resolv-conf":
                return [f"--{name}={value}"]
            case "node-name":
                return [f"--hostname-override={value}"]
            case "kubelet-root-dir":
                return [f"--root-dir={value}", f"--cert-dir={value}/pki"]
            case "cri-socket":
                return [f"--container-runtime-endpoint={value.partition(':')[2]}"]
            case "docker" if as_boolean(value):
                return [f"--container-runtime-endpoint={DOCKER_SOCKET}"]
            case "profile" if self._platform is RKE2 and value.startswith("cis"):
                return ["--protect-kernel-defaults=true"]
        return []


def _args_file(file: RawFile) -> Iterator[_Option]:
    for number, line in enumerate((content_of(file) or b"").decode(errors="replace").split("\n"), 1):
        for variable, folder in _MICROK8S_FOLDERS.items():
            line = line.replace(variable, folder)
        if not line.lstrip().startswith("#"):
            yield _Option("kubelet-extra-args", line, f"{file['path']}:{number}")


def _with_yaml(options: list[_Option], file: RawFile) -> list[_Option]:
    """A later file replaces a key, unless it writes `key+`."""
    content = content_of(file) or b""
    if all(line.strip() in (b"", b"---") or line.lstrip().startswith(b"#") for line in content.splitlines()):
        return options
    parsed = config_file.parse(content)
    for key, value in parsed.settings.items():
        name = key.removesuffix("+")
        if name in OPTIONS and value is not None:
            origin = f"{file['path']}:{parsed.lines.get(key, 1)}"
            kept = [option for option in options if option.name != name or key != name]
            options = kept + [
                _Option(name, str(item), origin) for item in (value if isinstance(value, list) else [value])
            ]
    return options

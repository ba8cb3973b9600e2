"""The kubelet's effective configuration: defaults, then --config, then --config-dir, then flags."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

from ...module_utils.probes.files import RawFile, content_of
from ...module_utils.probes.kubelet_launch import DEFAULT_ROOT, Launch, LaunchFlag
from ...module_utils.scrub import HIDDEN, scrub
from ..version import Version
from . import config_file, versions
from .flags import FLAG_SETTINGS

_SECRET_SETTINGS = ("staticPodURLHeader",)
_SECRET_FLAGS = ("manifest-url-header",)


class Problem(TypedDict):
    kind: Literal["missing", "invalid", "unreadable"]
    where: str
    """file or file:line"""
    text: str


class Config(TypedDict):
    binary: str
    binary_found: bool
    version: str | None
    has_joined: bool
    root_dir: str
    flags: list[LaunchFlag]
    flag_error: str | None
    file: str | None
    drop_ins: list[str]
    settings: dict[str, Any]
    """What files and flags set. Defaults depend on the version that is judged, so they are not here."""
    origins: dict[str, str]
    """For each dotted key, the file:line that wins, followed by ` (--flag)` if a flag does."""
    problems: list[Problem]


def effective_config(launch: Launch) -> Config:
    flags = [_without_secret(flag) for flag in launch["flags"]]
    config = Config(
        binary=launch["binary"],
        binary_found=launch["binary_found"],
        version=launch["version"],
        has_joined=launch["has_joined"],
        root_dir=({flag["name"]: flag["value"] for flag in flags}.get("root-dir") or DEFAULT_ROOT).rstrip("/"),
        flags=flags,
        flag_error=launch["flag_error"],
        file=launch["config"]["path"] if launch["config"] else None,
        drop_ins=[file["path"] for file in launch["drop_ins"] or []],
        settings={},
        origins={},
        problems=[
            Problem(kind="missing", where=path, text="the unit requires this environment file")
            for path in launch["missing_environment_files"]
        ],
    )
    config["problems"] += _drop_in_problems(launch)
    for file in [launch["config"], *(launch["drop_ins"] or [])]:
        if file:
            _apply_file(config, file)
    for flag in flags:
        _apply_flag(config, flag)
    return config


def flag_of(config: Config, name: str) -> LaunchFlag | None:
    return next((flag for flag in reversed(config["flags"]) if flag["name"] == name), None)


def lookup(settings: dict[str, Any], key: str) -> Any:
    value: Any = settings
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def _drop_in_problems(launch: Launch) -> list[Problem]:
    directories = [flag["value"] for flag in launch["flags"] if flag["name"] == "config-dir"]
    if not directories or not directories[-1]:
        return []
    version = Version.parse(launch["version"])
    if version and version < versions.CONFIG_DIR_WITHOUT_OPT_IN and not launch["drop_ins_opted_in"]:
        text = f"kubelet {version.release} takes --config-dir only with KUBELET_CONFIG_DROPIN_DIR_ALPHA set"
        return [Problem(kind="invalid", where=directories[-1], text=text)]
    if launch["drop_ins"] is None:
        return [Problem(kind="missing", where=directories[-1], text="--config-dir names this folder")]
    return []


def _apply_file(config: Config, file: RawFile) -> None:
    path, content = file["path"], content_of(file)
    if file["error"]:
        config["problems"].append(Problem(kind="unreadable", where=path, text=file["error"]))
    elif content is None:
        config["problems"].append(Problem(kind="missing", where=path, text="--config names this file"))
    else:
        try:
            parsed = config_file.parse(content)
        except config_file.ConfigFileError as error:
            where = f"{path}:{error.line}" if error.line else path
            config["problems"].append(Problem(kind="invalid", where=where, text=scrub(str(error))))
        else:
            _merge(config["settings"], _without_secrets(parsed.settings))
            config["origins"].update({key: f"{path}:{line}" for key, line in parsed.lines.items()})


def _apply_flag(config: Config, flag: LaunchFlag) -> None:
    if flag["name"] not in FLAG_SETTINGS:
        return
    key, convert = FLAG_SETTINGS[flag["name"]]
    value = convert(flag["value"])
    # Feature gates merge key by key; any other map is replaced whole.
    assignments = {f"{key}.{gate}": on for gate, on in value.items()} if key == "featureGates" else {key: value}
    for dotted, content in assignments.items():
        *parents, leaf = dotted.split(".")
        table = config["settings"]
        for parent in parents:
            if not isinstance(table.get(parent), dict):
                table[parent] = {}
            table = table[parent]
        table[leaf] = content
        config["origins"][dotted] = f"{flag['origin']} (--{flag['name']})"


def _merge(target: dict[str, Any], patch: dict[str, Any]) -> None:
    """JSON merge patch: maps merge, lists replace, null deletes."""
    for key, value in patch.items():
        if value is None:
            target.pop(key, None)
        elif isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value


def _without_secret(flag: LaunchFlag) -> LaunchFlag:
    is_secret = flag["name"] in _SECRET_FLAGS or flag["name"].endswith(("password", "token", "secret"))
    return LaunchFlag(name=flag["name"], value=HIDDEN if is_secret else scrub(flag["value"]), origin=flag["origin"])


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: {} if key in _SECRET_SETTINGS else _without_secrets(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    return scrub(value) if isinstance(value, str) else value

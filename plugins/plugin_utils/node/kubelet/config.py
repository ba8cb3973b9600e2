"""The kubelet's effective configuration: defaults, then --config, then --config-dir, then flags."""

from __future__ import annotations

import os
import re
from typing import Any, Literal, NotRequired, TypedDict

from ....module_utils.host.scrub import HIDDEN, scrub
from ....module_utils.host.service_command import BadLine
from ....module_utils.node.files import RawFile, content_of
from ....module_utils.node.kubelet_launch import DEFAULT_ROOT, Launch, LaunchFlag
from ...model.version import Version
from ..last_good import LastGood, compared, kept_files
from . import config_file, schema, versions
from .flags import flag_settings

_SECRET_SETTINGS = ("staticPodURLHeader",)
_SECRET_FLAGS = ("manifest-url-header",)
# pkg/kubelet/apis/config/helpers.go: these may be relative to the main file.
_PATH_SETTINGS = ("staticPodPath", "authentication.x509.clientCAFile", "tlsCertFile", "tlsPrivateKeyFile", "resolvConf")


class Problem(TypedDict):
    kind: Literal["missing", "invalid", "unreadable"]
    where: str
    """file or file:line"""
    text: str


class LaterProblem(TypedDict):
    since: list[int]
    """The release from which the kubelet rejects this."""
    where: str
    text: str


class StrayKey(TypedDict):
    kind: Literal["unknown", "repeated"]
    key: str
    where: str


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
    """What keeps the kubelet from reading its files. With any of these, its settings are not known."""
    later_problems: list[LaterProblem]
    stray_keys: list[StrayKey]
    skipped_lines: list[BadLine]
    last_good: NotRequired[LastGood]
    changed_at: NotRequired[float]
    """Of its newest file."""
    has_default_thresholds: NotRequired[bool]
    """The main file sets no evictionHard, so the defaults are in place before any drop-in adds to them."""


def effective_config(launch: Launch) -> Config:
    flags = [without_secret(flag) for flag in launch["flags"]]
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
        later_problems=[],
        stray_keys=[],
        skipped_lines=[line for line in launch["bad_lines"] if not line["is_fatal"]],
    )
    config["problems"] += [
        Problem(kind="invalid", where=line["where"], text=line["text"])
        for line in launch["bad_lines"]
        if line["is_fatal"]
    ]
    config["problems"] += _drop_in_problems(launch)
    files = [file for file in (launch["config"], *(launch["drop_ins"] or [])) if file]
    for file in files:
        _apply_file(config, file)
        if file is launch["config"]:
            config["has_default_thresholds"] = "evictionHard" not in config["settings"]
    config["last_good"] = compared(kept_files(launch["last_good"], config["file"] or ""), files)
    config["changed_at"] = max((file["changed_at"] or 0 for file in files), default=0)
    for key, value, origin in flag_settings(flags):
        assign(config["settings"], key, value)
        config["origins"][key] = origin
    return config


def flag_of(config: Config, name: str) -> LaunchFlag | None:
    return next((flag for flag in reversed(config["flags"]) if flag["name"] == name), None)


def file_of(flag: LaunchFlag) -> str:
    path, _, line = flag["origin"].rpartition(":")
    return path if line.isdigit() else flag["origin"]


def lookup(settings: dict[str, Any], key: str) -> Any:
    value: Any = settings
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def assign(settings: dict[str, Any], key: str, value: Any) -> None:
    *parents, leaf = key.split(".")
    for parent in parents:
        if not isinstance(settings.get(parent), dict):
            settings[parent] = {}
        settings = settings[parent]
    settings[leaf] = value


def is_from_flag(origin: str) -> bool:
    return origin.endswith(")")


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
        config["problems"].append(
            Problem(kind="invalid" if file.get("is_no_file") else "unreadable", where=path, text=file["error"])
        )
    elif content is None:
        config["problems"].append(Problem(kind="missing", where=path, text="--config names this file"))
    else:
        try:
            parsed = config_file.parse(content)
        except config_file.ConfigFileError as error:
            where = f"{path}:{error.line}" if error.line else path
            config["problems"].append(Problem(kind="invalid", where=where, text=scrub(str(error))))
        else:
            _vet(config, path, parsed)
            _merge(config["settings"], _in_effect(config, path, parsed.settings))
            known = {key: line for key, line in parsed.lines.items() if key.partition(".")[0] in schema.TYPES}
            config["origins"].update({scrub(key): f"{path}:{line}" for key, line in known.items()})


def _vet(config: Config, path: str, parsed: config_file.ConfigFile) -> None:
    def locate(key: str) -> str:
        line = parsed.lines.get(key.replace('"', "")) or parsed.lines.get(key.rpartition(".")[0])
        return f"{path}:{line}" if line else path

    version = Version.parse(config["version"])
    release = version[:2] if version else versions.NEWEST_KNOWN
    header = list(schema.wrong_header(parsed.settings, is_drop_in=path != config["file"]))
    for key, text, since in [*header, *schema.mistyped(parsed.settings)]:
        if since <= release:
            config["problems"].append(Problem(kind="invalid", where=locate(key), text=scrub(text)))
        else:
            config["later_problems"].append(LaterProblem(since=list(since), where=locate(key), text=scrub(text)))
    for key in [] if header else schema.unknown_keys(parsed.settings, release):
        config["stray_keys"].append(StrayKey(kind="unknown", key=scrub(key)[:100], where=locate(key)))
    for key in parsed.repeated:
        config["stray_keys"].append(StrayKey(kind="repeated", key=scrub(key)[:100], where=locate(key)))


def _in_effect(config: Config, path: str, written: dict[str, Any]) -> dict[str, Any]:
    """Leave out what the kubelet ignores, and turn into null the zero values for which it takes its default."""
    settings: dict[str, Any] = _without_secrets({key: value for key, value in written.items() if key in schema.TYPES})
    if path != config["file"]:
        settings.pop("mergeDefaultEvictionSettings", None)
    version = Version.parse(config["version"])
    keeps_empty = ("resolvConf",) if not version or version >= versions.EMPTY_RESOLV_CONF_COUNTS else ()
    for key in schema.TYPES:
        value = lookup(settings, key)
        if (value == "" and key not in keeps_empty) or (key, value) == ("port", 0):
            assign(settings, key, None)
        elif key in _PATH_SETTINGS and path == config["file"] and isinstance(value, str) and value:
            assign(settings, key, os.path.join(os.path.dirname(path), value))
    return settings


def _merge(target: dict[str, Any], patch: dict[str, Any]) -> None:
    """JSON merge patch: maps merge, lists replace, null deletes."""
    for key, value in patch.items():
        if value is None:
            target.pop(key, None)
        elif isinstance(value, dict):
            target[key] = target[key] if isinstance(target.get(key), dict) else {}
            _merge(target[key], value)
        else:
            target[key] = value


def without_secret(flag: LaunchFlag) -> LaunchFlag:
    # Gates hold no secret, though some are named like one.
    if flag["name"] == "feature-gates" and re.fullmatch(r"[\w=, ]*", flag["value"]):
        return flag
    is_secret = flag["name"] in _SECRET_FLAGS or flag["name"].endswith(("password", "token", "secret"))
    return LaunchFlag(name=flag["name"], value=HIDDEN if is_secret else scrub(flag["value"]), origin=flag["origin"])


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: {} if key in _SECRET_SETTINGS else _without_secrets(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    return scrub(value) if isinstance(value, str) else value

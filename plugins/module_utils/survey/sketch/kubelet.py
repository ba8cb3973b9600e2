"""The kubelet's settings, as far as they can be read without a YAML library."""

from __future__ import annotations

from typing import Any

from ...formats import plain_yaml
from ...host.errors import NodeError
from ...host.systemd import Unit
from ...node.files import RawFile, content_of
from ...node.kubelet import Kubelet
from ...node.kubelet_launch import DEFAULT_ROOT


class KubeletSketch:
    def __init__(self, probed: Kubelet) -> None:
        launch = probed["launch"]
        if probed["distribution_launch"] or (launch is None and probed["state"] != "absent"):
            raise NodeError("a distribution or a wrapper has the settings")
        self.unit, self.launch, self.kubeconfigs = probed["unit"], launch, probed["kubeconfigs"]
        self.is_running = probed["state"] == "running"
        self.flags = {flag["name"]: flag["value"] for flag in launch["flags"]} if launch else {}
        self.root_dir = (self.flags.get("root-dir") or DEFAULT_ROOT).rstrip("/")
        files = [file for file in (launch["config"], *(launch["drop_ins"] or [])) if file] if launch else []
        is_whole = all(file["content"] is not None for file in files)
        self.is_configured = launch is not None and (self.is_running or launch["has_joined"] or is_whole)
        """False until an installer has configured it."""
        self.is_proved = self.is_running and all(has_started_with(self.unit, file) for file in files)
        """It runs with these very files, so they are valid. No guess opens a connection without this."""
        if launch and (launch["bad_lines"] or launch["missing_environment_files"] or launch["drop_ins"] is None):
            self.is_proved = False
        self._settings: dict[str, Any] = {}
        for file in files if self.is_configured else ():
            self._settings.update(plain_yaml.parse((content_of(file) or b"").decode()))

    def setting(self, key: str, flag: str, default: Any = None) -> Any:
        """Return the value of a dotted key, or of its flag, which is read as the type of `default`."""
        if self.is_configured and flag in self.flags:
            text = self.flags[flag]
            if isinstance(default, bool):
                return text.lower() in ("1", "t", "true")
            return int(text) if isinstance(default, int) else text
        value: Any = self._settings
        for part in key.split("."):
            value = (value or {}).get(part)
        return default if value is None else value

    def path_setting(self, key: str, flag: str) -> str | None:
        path: str | None = self.setting(key, flag) or None
        if path and not path.startswith("/"):
            raise NodeError(f"{key} is relative")
        return path

    @property
    def gates(self) -> dict[str, bool]:
        pairs = (pair.partition("=") for pair in self.flags.get("feature-gates", "").split(",") if pair)
        flagged = {name: value.lower() == "true" for name, _, value in pairs}
        return {**(self._settings.get("featureGates") or {}), **flagged}

    @property
    def healthz(self) -> tuple[str, int]:
        address = self.setting("healthzBindAddress", "healthz-bind-address") or "127.0.0.1"
        return address, self.setting("healthzPort", "healthz-port", 10248)


def has_started_with(unit: Unit, file: RawFile) -> bool:
    return file["changed_at"] is not None and file["changed_at"] < (unit["started_at"] or 0)

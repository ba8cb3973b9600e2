"""What the fixes of the kubelet's own files share: one run of service_edit, and no restart that is doomed."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from .....module_utils.node.files import content_of, probe_file
from .....module_utils.node.kubelet import Kubelet, probe_kubelet
from .....module_utils.node.kubelet_launch import Launch, LaunchFlag
from .....module_utils.node.platforms import PLATFORMS
from .....module_utils.node.service_edit import Attempt
from ....model.errors import Refused
from ....node.kubelet.config import file_of
from ....node.procedure import FixSession, ModuleResult
from ....node.restarts import stands_in_the_way
from ....node.service_edit import file_edits, unchanged
from .flag_edit import with_flag


@dataclass
class KubeletEdit:
    session: FixSession
    kubelet: Kubelet
    launch: Launch
    """Whoever edits a file brings this up to date, so that it describes the next start."""
    before: dict[str, bytes] = field(default_factory=dict)
    after: dict[str, bytes | None] = field(default_factory=dict)

    @classmethod
    def begin(cls, session: FixSession, edits_settings: bool = True) -> KubeletEdit:
        kubelet = session.ask(lambda survey: survey.ask(probe_kubelet))
        own = PLATFORMS[kubelet["platform"]]
        if own.layout or (edits_settings and "kubelet" in own.owns):
            raise Refused(f"{own.title} generates its kubelet's files; change {own.configured_in} instead")
        if kubelet["launch"] is None or not kubelet["unit"]["installed"]:
            raise Refused("no systemd unit starts a kubelet here, or a wrapper script hides its command line")
        return cls(session, kubelet, kubelet["launch"])

    def read(self, path: str) -> bytes:
        if path not in self.before:
            file = self.session.ask(lambda survey: survey.ask(probe_file, path=path))
            content = content_of(file)
            if content is None:
                raise Refused(file["error"] or f"{path} does not exist")
            self.before[path] = content
        return self.after.get(path) or self.before[path]

    def set_flag(self, flag: LaunchFlag, value: str | None) -> None:
        """Change a flag in the file that it comes from, or drop it for None."""
        path, name = file_of(flag), flag["name"]
        is_unit = path in self.kubelet["unit"]["files"]
        if not path.startswith("/") or (is_unit and self.kubelet["launch_at_boot"]):
            raise Refused("the kubelet's unit changed on disk; review that and run `systemctl daemon-reload` first")
        try:
            self.after[path] = with_flag(self.read(path), is_unit, name, value)
        except Refused as error:
            raise Refused(f"{path}: {error}") from None
        uses = [other for other in self.launch["flags"] if (other["name"], file_of(other)) == (name, path)]
        for use in uses:
            if value is None:
                self.launch["flags"].remove(use)
            else:
                use["value"] = value

    def restarts(self, restart: bool) -> bool:
        """A kubelet that is down may have further faults, for which a good edit must not be undone."""
        return restart and self.kubelet["state"] == "running"

    def apply(
        self, why: str, restart: bool, alone: bool, cures: Collection[str] = (), is_whole: bool = False
    ) -> ModuleResult:
        """`alone`: no repair has vouched for the restart. `cures`: the subjects of findings that this edit clears."""
        files = file_edits(self.after, self.before.get)
        if not files and not (self.restarts(restart) and self.kubelet["restart_pending"]):
            return unchanged()
        if alone and self.restarts(restart):
            self._require_comeback(cures)
        attempts = [Attempt(why=why, secret=is_whole or self._holds_secret(), files=files)]
        args = {"name": self.kubelet["unit"]["name"], "attempts": attempts, "restart_service": self.restarts(restart)}
        result = self.session.change("service_edit", args)
        if self.kubelet["state"] == "running" and not restart and not result.get("failed"):
            result["notes"] = [*result.get("notes", []), "this takes effect when the kubelet next starts"]
        return result

    def _holds_secret(self) -> bool:
        """A changed line may also hold a header for the static pod URL, which no pattern can tell from plain text."""
        return any(re.search(rb"staticPodURLHeader|manifest[-_]url[-_]header", text) for text in self.before.values())

    def _require_comeback(self, cures: Collection[str]) -> None:
        node, findings = self.session.audit_assuming(lambda survey: survey.assume(self.kubelet, probe_kubelet, wait=0))
        for finding in findings:
            if finding.subject not in cures and stands_in_the_way(finding, node):
                reason = f"{finding.id}, {finding.summary}"
                raise Refused(f"the kubelet works, and might not come back from a restart ({reason}). Nothing changed.")

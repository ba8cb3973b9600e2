"""Keeps a copy of the kubelet's configuration while that works, and puts it back."""

from __future__ import annotations

import base64
from dataclasses import replace

from .....module_utils.node.files import RawFile, content_of
from .....module_utils.node.kubelet import probe_kubelet
from ....model.findings import Finding, automatic
from ....node.fixers import kubelet_edit
from ....node.last_good import kept_files
from ....node.node import KUBELET, Node
from ....node.procedure import FixSession, ModuleResult, Procedure
from ....node.service_edit import unchanged
from ..rules import CONFIG_INVALID, CONFIG_MISSING, RESTORE
from .edit import KubeletEdit


def keep_last_good(session: FixSession, node: Node, findings: list[Finding]) -> None:
    """Only files that the running kubelet started with, on a node that works."""
    config = (
        node.config if node.has(KUBELET) and node.kubelet_is_running and not node.platform_owns("kubelet") else None
    )
    is_sound = not any(each.blocks_now or each.stops_start for each in findings)
    if config and config["file"] and config.get("last_good") != "same" and not config["problems"] and is_sound:
        unit = node.kubelet["unit"]
        if config.get("changed_at", 0) < (unit["started_at"] or 0):
            args = {"paths": [config["file"], *config["drop_ins"]], "invocation": unit["invocation"]}
            session.change("kubelet_last_good", args)


def with_restoring(finding: Finding, node: Node) -> Finding:
    """Offer the copy for a fault of the files that it holds, as the installed kubelet reads them."""
    config, is_present = node.config, not node.future_version and not node.after_boot
    if (
        config
        and config.get("last_good") == "differs"
        and is_present
        and _is_of(finding, [config["file"], *config["drop_ins"]])
    ):
        text = "Put this node's last good configuration back."
        return replace(finding, fix=automatic(text, kubelet_edit(RESTORE, node)))
    return finding


def _is_of(finding: Finding, paths: list[str | None]) -> bool:
    is_fatal = finding.stops_start and finding.rule in (CONFIG_MISSING, CONFIG_INVALID)
    return is_fatal and finding.file is not None and finding.file in paths


def restore(session: FixSession, restart: bool = False, alone: bool = False) -> ModuleResult:
    edit = KubeletEdit.begin(session)
    launch, main = edit.launch, edit.launch["config"]
    files = {file["path"]: file for file in (main, *(launch["drop_ins"] or [])) if file}
    if main is None or not _faults(edit, list(files)):
        return unchanged()
    kept = kept_files(launch["last_good"], main["path"])
    if not kept:
        return unchanged("this node has no last good copy of the kubelet's configuration")
    for path in {**kept, **files}:
        if path in files and (content := content_of(files[path])) is not None:
            edit.before[path] = content
        edit.after[path] = kept.get(path)
    copies = {
        path: RawFile(path=path, content=base64.b64encode(text).decode(), error=None, changed_at=None)
        for path, text in kept.items()
    }
    launch["config"], launch["drop_ins"] = copies.pop(main["path"]), list(copies.values())
    if faults := _faults(edit, list(kept)):
        return unchanged(f"the last good copy would not do either: {faults[0].summary}")
    return edit.apply("put the last good copy back", restart, alone, is_whole=True)


def _faults(edit: KubeletEdit, paths: list[str]) -> list[Finding]:
    _, findings = edit.session.audit_assuming(lambda survey: survey.assume(edit.kubelet, probe_kubelet, wait=0))
    return [each for each in findings if "now" in each.when and _is_of(each, list(paths))]


PROCEDURE = Procedure(RESTORE, restore)

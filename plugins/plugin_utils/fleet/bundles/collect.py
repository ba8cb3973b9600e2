"""Audits a node, and saves what the verdict rests on."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from urllib.parse import quote

from ....module_utils.node.logs import probe_logs
from ...engine.judge import cannot_audit, judge
from ...model.errors import BadInput, Undecidable, Unreachable, reason_for
from ...node.access import CannotAudit
from ...node.node import Node
from ...node.procedure import ModuleResult
from ...report.entry import audit_entry, unreachable_entry
from ...report.files import report_directory, report_of, write_whole
from ..task import Task
from . import archive, bundle
from .scrubbing import log_tail, scrubbed

SUFFIX = ".tar.gz"
_LOG_BYTES = 2**20
_MOST_LOGS = 12


def collect(task: Task) -> ModuleResult:
    session = task.session
    directory = report_directory(session.options.bundle_dir, "kubeready_bundle_dir")
    if directory is None:
        raise BadInput("name a folder for the bundles, as in -e kubeready_bundle_dir=bundles")
    try:
        node, logs = Node(session.facts(), session.intent), _logs(task)
    except CannotAudit as error:
        return task.report(audit_entry(cannot_audit(error), Node.unseen(session.intent)), f"no bundle: {error}")
    except Unreachable as error:
        return task.report(unreachable_entry(str(error)), "no bundle: the host is unreachable")
    entry, now = audit_entry(judge(node.facts, node.intent), node), time.strftime("%FT%TZ", time.gmtime())
    files = {
        bundle.NAME: bundle.dump(bundle.Bundle(node, now)),
        "report.json": json.dumps(scrubbed(report_of({task.host: {**entry, "audited_at": now}})), indent=2).encode(),
        **{_file_of(name): log_tail(text, _LOG_BYTES) for name, text in list(logs.items())[:_MOST_LOGS]},
    }
    path = directory / f"{quote(task.host, safe='')}{SUFFIX}"
    write_whole(path, archive.pack(files), mode=0o600)
    session.say(f"wrote {path}")
    return {**task.report_look(entry), "path": str(path)}


def _logs(task: Task) -> Mapping[str, str]:
    """A node whose journal hangs needs its bundle most."""
    try:
        return task.session.ask(lambda survey: survey.ask(probe_logs))
    except Undecidable as error:
        return {"unread": reason_for(error)}


def _file_of(log: str) -> str:
    return f"logs/{log.strip('/').replace('/', '_').removesuffix('.log')}.log"

"""Judges saved nodes, with no node."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...engine.judge import judge
from ...engine.options import Options
from ...model.errors import BadInput, reason_for
from ...model.intent import Intent
from ...node.node import SYSTEM
from ...report.entry import Entry, audit_entry
from ...report.foreign import ensure_showable
from ...report.printable import printable
from . import archive, bundle
from .collect import SUFFIX

_DAMAGED = f"its {bundle.NAME} is damaged"
_REPLACEABLE = ("target", "proxy_mode", "network_plugin", "waivers", "kubeconfig", "by_command")


def replay(options: Options) -> dict[str, Entry]:
    """Of several bundles of one host, the newest stands."""
    found = [_replayed(path, options.intent) for path in _paths(options.bundle_dir)]
    machines: dict[str, str] = {}
    for name, machine, _ in found:
        # Each machine that collected its own bundle is called localhost.
        if machine and (other := machines.setdefault(name, machine)) != machine:
            raise BadInput(f"two machines, {other} and {machine}, are both called {name}: replay each by itself")
    return {name: entry for name, _, entry in sorted(found, key=lambda each: each[2]["audited_at"])}


def _paths(given: str | None) -> list[Path]:
    if not given:
        raise BadInput("name a folder of bundles, or one bundle, as in -e kubeready_bundle_dir=bundles")
    place = Path(given).expanduser()
    found = sorted(place.glob(f"[!.]*{SUFFIX}")) if place.is_dir() else [place]
    if files := [path for path in found if path.is_file()]:
        return files
    raise BadInput(f"kubeready_bundle_dir: there is no bundle (*{SUFFIX}) at {place}")


def _replayed(path: Path, asked: Intent) -> tuple[str, str, Entry]:
    """Return its names in the inventory and on the machine. What is asked for now replaces what was asked for then."""
    try:
        node, collected_at = bundle.load(archive.unpack(path))
        intent = replace(node.intent, **{name: value for name in _REPLACEABLE if (value := getattr(asked, name))})
        entry = audit_entry(judge(node.facts, intent), replace(node, intent=intent))
        ensure_showable({intent.host_name: entry}, _DAMAGED)
        machine = printable(node.system["hostname"]) if node.has(SYSTEM) else ""
    except BadInput as error:
        reason = str(error)
    # A stranger's file can trip up any line that reads it.
    except Exception as error:
        reason = f"{_DAMAGED} ({reason_for(error)})"
    else:
        return printable(intent.host_name), machine, {**entry, "audited_at": collected_at}
    raise BadInput(printable(f"{path} is no usable bundle: {reason:.300}"))

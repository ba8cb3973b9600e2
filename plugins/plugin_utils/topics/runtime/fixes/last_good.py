"""Has a node keep a copy of containerd's configuration while that is proved to work."""

from __future__ import annotations

from ....node.node import KUBELET, RUNTIME, Facts, Node
from ....node.procedure import FixSession
from ....node.runtime.facts import RuntimeFacts, is_serving, runs_with_its_files


def keep_last_good(session: FixSession, facts: Facts) -> None:
    """The copy is a precaution: failing to keep it fails no run, and the next run tries again."""
    node = Node(facts)
    if not node.has(RUNTIME) or (node.has(KUBELET) and node.platform_owns("runtime")):
        return
    runtime, config = node.runtime, node.runtime["config"]
    if config and config["last_good"] != "same" and why_unproved(runtime) is None:
        invocation = runtime["services"]["containerd"]["unit"]["invocation"]
        session.change("containerd_last_good", {"paths": config["files"], "invocation": invocation})


def why_unproved(runtime: RuntimeFacts) -> str | None:
    """Say why containerd's files are not known to be the ones with which it serves CRI."""
    config = runtime["config"]
    if runtime["name"] != "containerd" or config is None:
        return "it does not use containerd"
    if not is_serving(runtime):
        return runtime["unasked"] or "its containerd serves no CRI"
    if config["problems"]:
        return f"{config['problems'][0]['where']}: {config['problems'][0]['text']}"
    if config["path"] not in config["files"]:
        return f"it has no {config['path']}"
    if not runs_with_its_files(runtime):
        return "its configuration changed after its containerd started, and so is not proved to work"
    return None

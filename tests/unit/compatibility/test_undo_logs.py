"""Undo logs that the fixes of release 1.0 wrote, and all that its own rollback did with each. Never written again.

Each node is rolled back thrice: as a plan, with every gate shut, and with every gate open.
"""

import json
import os
import re
import stat
from pathlib import Path

import pytest
from ansible_collections.kubeready.node.plugins.module_utils.host.host import Completed
from support.nodes import FIXTURES
from support.undo import roll_back

CASES = json.loads((FIXTURES / "format-1" / "undo_logs.json").read_text())


def tree(host):
    """A link is its target, a file its mode and content, an empty folder None. The rollback's log has times."""
    found = {}
    for file in sorted(host.root.rglob("*")):
        path = f"/{file.relative_to(host.root)}"
        if "/last-rollback" in path or path == "/var/lib/kubeready/open":
            continue
        if file.is_symlink():
            found[path] = os.readlink(file)
        elif file.is_file():
            found[path] = [stat.S_IMODE(file.stat().st_mode), file.read_bytes().decode("latin-1")]
        elif not any(file.iterdir()):
            found[path] = None
    return found


def difference(before, after):
    new = {path: state for path, state in after.items() if path not in before or before[path] != state}
    return {"gone": sorted(before.keys() - after.keys()), "new": new}


def own_log(host):
    entries = map(json.loads, filter(None, host.lines("/var/lib/kubeready/undo/last-rollback/log.jsonl")))
    return [[entry["fix"], entry["kind"], entry["text"]] for entry in entries]


def deed(command):
    """Which properties `systemctl show` prints changes nothing on a node."""
    return re.sub(r"^systemctl show --property=\S+", "systemctl show", command)


def plant(host, node):
    for path, state in node.items():
        file = Path(host.path(path))
        file.parent.mkdir(parents=True, exist_ok=True)
        if state is None:
            file.mkdir()
        elif isinstance(state, str):
            file.symlink_to(state)
        else:
            # Only root could give a file back to root.
            content = state[1].replace('"uid": 0, "gid": 0', f'"uid": {os.getuid()}, "gid": {os.getgid()}')
            host.put(path, content.encode("latin-1")).chmod(state[0])


@pytest.mark.parametrize("name", CASES)
def test_it_is_rolled_back_as_its_own_release_did(host, name):
    case = CASES[name]
    plant(host, case["node"])
    for then in case["rollbacks"]:
        answers = iter(then["commands"])
        host.programs = dict.fromkeys(case["programs"], lambda argv, answers=answers: Completed(*next(answers)[1:]))
        host.ran, before = [], tree(host)
        assert roll_back(host, gates=then["gates"], plan=then["plan"]) == then["result"]
        assert [deed(" ".join(argv)) for argv in host.ran] == [deed(command[0]) for command in then["commands"]]
        assert difference(before, tree(host)) == then["files"]
    assert own_log(host) == case["own_log"]

"""Real accidents at a chosen step of a real module's run."""

from .node import Node

INTERPRETER = "/root/saboteur"
# It stands in for the node's Python, runs what Ansible pipes in, and keeps that for a replay.
_PROGRAM = """#!/usr/bin/python3
import os, re, sys

step, number, deed = open("/root/sabotage").read().split("\\n", 2)
payload, left = sys.stdin.read(), int(number)
with open("/root/payload", "w") as kept:
    kept.write(payload)

def watch(event, details):
    global left
    if left and event.startswith(("open", "os.", "subprocess.")) and re.search(step, f"{event} {details}"):
        left -= 1
        if not left:
            os.system(f"module={os.getpid()}; {deed}")

sys.addaudithook(watch)
exec(compile(payload, "<stdin>", "exec"))
"""
KILL = "kill -KILL $module"


def sabotage(node: Node, step: str, deed: str, number: int = 1) -> dict[str, str]:
    """Run a shell command just before a module's nth step that matches. Returns the variables that arm it.

    A step is one of Python's audit events, such as `os.rename ('/etc/.fstab.kubeready~', '/etc/fstab', -1, -1)`.
    """
    node.put(INTERPRETER, _PROGRAM, 0o755)
    node.put("/root/sabotage", f"{step}\n{number}\n{deed}")
    return {"ansible_python_interpreter": INTERPRETER}

"""A client for QEMU's monitor."""

import json
import socket
from pathlib import Path

from .errors import LabError


def monitor_command(socket_path: Path, command_line: str) -> str:
    """Run one command of the human monitor and return what it prints."""
    requests = [
        {"execute": "qmp_capabilities"},
        {"execute": "human-monitor-command", "arguments": {"command-line": command_line}},
    ]
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(180)
        connection.connect(str(socket_path))
        replies = (json.loads(line) for line in connection.makefile())
        reply: dict[str, object] = {}
        for request in requests:
            connection.sendall(json.dumps(request).encode())
            # Greetings and events arrive in between. `quit` may hang up with no reply.
            reply = next((reply for reply in replies if "return" in reply or "error" in reply), {})
            if "error" in reply:
                raise LabError(f"QEMU refused {command_line}: {reply['error']}")
        return str(reply.get("return", "")).strip()

"""Runs probes side by side under one deadline.

They run in a child that can be abandoned: a thread stuck on a dead NFS mount would keep this process,
and with it the SSH session, from ending.
"""

from __future__ import annotations

import json
import os
import select
import signal
import threading
import time
from typing import Any, Callable, Mapping, Sequence

from ..child import spawn
from ..errors import describe
from ..host import Host

Request = Mapping[str, Any]
Answer = Mapping[str, Any]
"""Holds `value`, or `error`."""


def run_probes(
    host: Host, load: Callable[[Request], Callable[..., object]], requests: Sequence[Request], timeout: float
) -> list[Answer]:
    def answer_all(send: Callable[[object], None]) -> None:
        def answer(index: int, probe: Callable[..., object]) -> None:
            try:
                send([index, {"value": probe(host, **requests[index]["args"])}])
            except Exception as error:
                send([index, {"error": describe(error)}])

        # While the first ones wait for their programs, the next are compiled.
        threads = []
        for index, request in enumerate(requests):
            try:
                threads.append(threading.Thread(target=answer, args=(index, load(request))))
                threads[-1].start()
            except (ImportError, AttributeError) as error:
                send([index, {"error": describe(error)}])
        for thread in threads:
            thread.join()

    pid, pipe = spawn(answer_all)
    received, finished = _read_until(pipe, time.monotonic() + timeout)
    os.close(pipe)
    if finished:
        os.waitpid(pid, 0)
    else:
        os.killpg(pid, signal.SIGKILL)
    answers = dict(json.loads(line) for line in received.split(b"\n")[:-1])
    return [answers.get(index, {"error": f"no answer within {timeout:.0f} s"}) for index in range(len(requests))]


def _read_until(pipe: int, deadline: float) -> tuple[bytes, bool]:
    received = bytearray()
    while select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
        chunk = os.read(pipe, 2**20)
        if not chunk:
            return bytes(received), True
        received += chunk
    return bytes(received), False

"""Runs probes side by side under one deadline.

They run in a child that can be abandoned: a thread stuck on a dead NFS mount would keep this process,
and with it the SSH session, from ending.
"""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import threading
import time
from functools import partial
from typing import Any, Callable, Mapping, NamedTuple, Sequence

from ..host.child import spawn
from ..host.errors import describe
from ..host.host import Host
from .loader import load, load_probe
from .pace import MOST_STRETCH, busy_seconds, stretch, too_slow
from .probes import Probes
from .request import Answer, Request, key_of

# With less than this share of the timeout left, a guess is late: a probe may wait longer for a command or a socket.
_FAIR_SHARE = 2 / 3
_SLICE_SECONDS, _BUSY_SHARE = 1.0, 0.3


class Round(NamedTuple):
    requests: Sequence[Request]
    timeout: float
    guesses: Sequence[str] = ()
    """The files whose `guess` runs too."""
    kubelet_wait: float = 0.0
    """For so long at most, the first request runs alone: a kubelet changes the node as it comes up."""


def serve(arguments: Mapping[str, Any]) -> list[Answer]:
    """Do as the arguments of `node_probe` say, and wait the longer, the slower the node is."""
    asked, factor = Round(**{name: arguments[name] for name in Round._fields if name in arguments}), stretch()
    asked = asked._replace(timeout=asked.kubelet_wait + (asked.timeout - asked.kubelet_wait) * factor)
    return run_probes(Host(patience=arguments["patience"] * factor), asked)


def run_probes(host: Host, asked: Round) -> list[Answer]:
    """Return an answer for each request, and then those to the guesses, each with its `request`."""
    began = time.monotonic()
    deadline = began + asked.timeout
    pid, pipe = spawn(partial(_answer_all, host, asked, deadline))
    received = bytearray()
    if _read_while_busy(pid, pipe, received, deadline, began + asked.timeout * MOST_STRETCH):
        os.waitpid(pid, 0)
    else:
        os.killpg(pid, signal.SIGKILL)
    os.close(pipe)
    # An answer replaces the news that its probe has begun.
    reports = sorted(map(json.loads, received.split(b"\n")[:-1]), key=lambda report: report[1] is not None)
    heard = {key_of(request): (request, answer) for request, answer in reports}
    silence = too_slow(f"no answer within {time.monotonic() - began:.0f} s")
    answers = [heard.pop(key_of(request), (request, None))[1] or silence for request in asked.requests]
    return answers + [{**(answer or silence), "request": request} for request, answer in heard.values()]


def _answer_all(host: Host, asked: Round, deadline: float, send: Callable[[object], None]) -> None:
    last_guess = deadline - (asked.timeout - asked.kubelet_wait) * _FAIR_SHARE
    probes = Probes(host, lambda request, answer: send([request, answer]), last_guess)
    # While the first ones wait for their programs, the next are compiled.
    for index, request in enumerate(asked.requests):
        try:
            probes.run(load_probe(request), request).join(0 if index else asked.kubelet_wait)
        except (ImportError, AttributeError) as error:
            send([request, {"error": describe(error)}])
    if asked.guesses:
        _guess_all(probes, asked)
    probes.wait()


def _guess_all(probes: Probes, asked: Round) -> None:
    from .sketch.sketch import Sketch

    sketch = Sketch(probes, asked.kubelet_wait)

    def guess(file: str) -> None:
        # What is not guessed, the controller asks for.
        with contextlib.suppress(Exception):
            load(file).guess(sketch)

    threads = [threading.Thread(target=guess, args=(file,)) for file in asked.guesses]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _read_while_busy(pid: int, pipe: int, received: bytearray, deadline: float, limit: float) -> bool:
    """Tell whether the child has ended. Past the deadline, only one that works is waited for."""
    has_ended = _read_until(pipe, received, deadline)
    while not has_ended and time.monotonic() < limit:
        before, busy = len(received), busy_seconds(pid)
        has_ended = _read_until(pipe, received, time.monotonic() + _SLICE_SECONDS)
        has_worked = busy_seconds(pid) - busy > _SLICE_SECONDS * _BUSY_SHARE
        if not has_worked and len(received) == before:
            break
    return has_ended


def _read_until(pipe: int, received: bytearray, deadline: float) -> bool:
    while select.select([pipe], [], [], max(deadline - time.monotonic(), 0))[0]:
        if not (chunk := os.read(pipe, 2**20)):
            return True
        received += chunk
    return False

"""Runs the parts named, or else all that have not passed for this tree."""

import argparse
import subprocess
import sys
import time

from lab.host import announce
from lab.paths import PROJECT

from . import record
from .record import WHOLE
from .table import PARTS, TARGETS, files_of


def state(part: str) -> str:
    if results := record.latest(part, record.tree_key(part)):
        return results[WHOLE].outcome if WHOLE in results else "begun"
    earlier = record.latest(part).get(WHOLE)
    return f"{earlier.outcome} on another tree" if earlier else "not run"


def show_parts() -> None:
    print(f"{'Part':28}{'State':24}Minutes")
    for part in PARTS:
        results = record.latest(part)
        # The sum of the tests, since a resumed run takes less than the part does.
        timed = [result for test, result in results.items() if test != WHOLE or part in TARGETS]
        minutes = f"{sum(int(result.seconds) for result in timed) / 60:.1f}" if timed else "-"
        print(f"{part:28}{state(part):24}{minutes:>7}")


def run_part(part: str) -> bool:
    announce(f"part {part}")
    key, started = record.tree_key(part), time.monotonic()
    if part in TARGETS:
        command = ["make", *TARGETS[part]]
    else:
        # Who names a part that has passed wants to see it again.
        resume = [] if state(part) == "passed" else ["--resume"]
        command = [sys.executable, "-m", "pytest", "-v", f"--part={part}", *resume, *sorted(files_of(part))]
    passed = subprocess.call(command, cwd=PROJECT) == 0
    record.note(part, key, WHOLE, passed, time.monotonic() - started)
    return passed


def pending() -> list[str]:
    """After an edit, what has never passed comes before what only needs to pass again."""
    return sorted((part for part in PARTS if state(part) != "passed"), key=lambda part: WHOLE in record.passed(part))


def main() -> int:
    parser = argparse.ArgumentParser(prog="parts", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--list", action="store_true", help="only show each part's state and duration")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no part {', '.join(unknown)}; there are {', '.join(PARTS)}")
    failed = [] if arguments.list else [part for part in arguments.parts or pending() if not run_part(part)]
    show_parts()
    if failed:
        announce(f"failed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

"""Prints a table of what was measured, beside the targets."""

import argparse

from . import fleet, long_log, one_node, saved_hosts, start_up

PARTS = {
    "saved": saved_hosts.measure,
    "log": long_log.measure,
    "fleet": fleet.measure,
    "fleet-mitogen": fleet.measure_mitogen,
    "node": one_node.measure_healthy,
    "mitogen": one_node.measure_mitogen,
    "start": start_up.measure,
    "joined": one_node.measure_joined,
    "burden": one_node.measure_burdened,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="a part to run; by default, all")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many")
    arguments = parser.parse_args()
    print("| Work | Measured | Target | |\n|---|---|---|---|")
    for part in arguments.only or PARTS:
        for row in PARTS[part](arguments.rounds):
            print(row, flush=True)

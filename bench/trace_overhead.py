#!/usr/bin/env python3
"""Runs a command bare and under `cldyno trace` in turn, and prints what tracing adds to its wall time."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path


def seconds_of(command: list[str]) -> float:
    start = time.monotonic()
    subprocess.run(command, capture_output=True, check=True)
    return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--cldyno", default=str(Path(__file__).parent.parent / "build/cldyno"))
    parser.add_argument("command", nargs="+", help="after two dashes")
    options = parser.parse_args()

    commands = {"traced": [options.cldyno, "trace", "--", *options.command], "bare": options.command}
    seconds_of(commands["traced"])  # fills the driver's cache
    times: dict[str, list[float]] = {name: [] for name in commands}
    for number in range(options.rounds):
        for name in sorted(commands, reverse=number % 2 == 1):
            times[name].append(seconds_of(commands[name]))
    for name, seen in times.items():
        print(f"{name:7}", *(f"{each:.2f}" for each in seen))
    overhead = statistics.median(times["traced"]) / statistics.median(times["bare"]) - 1
    print(f"overhead {overhead:+.1%}")


if __name__ == "__main__":
    main()

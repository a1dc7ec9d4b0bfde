#!/usr/bin/env python3
"""Runs cldyno and clpeak 1.1 in turn on one device, and prints how their figures compare.

clpeak is given its best vector width. Each figure is the median over the rounds.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as ElementTree
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

Figures = dict[str, float]
WALL_TIME = "wall time"


class Quantity(NamedTuple):
    label: str  # cldyno's id, then the value of its parameter
    unit: str
    flag: str
    path: str  # of the elements in clpeak's XML


QUANTITIES = [
    Quantity("compute.fp64", "GFLOP/s", "--compute-dp", "double_precision_compute/*"),
    Quantity("compute.fp32", "GFLOP/s", "--compute-sp", "single_precision_compute/*"),
    Quantity("compute.int32", "GOP/s", "--compute-integer", "integer_compute/*"),
    Quantity("memory.read", "GB/s", "--global-bandwidth", "global_memory_bandwidth/*"),
    Quantity("transfer.write pinned", "GB/s", "--transfer-bandwidth", "*/enqueuewritebuffer"),
    Quantity("transfer.read pinned", "GB/s", "--transfer-bandwidth", "*/enqueuereadbuffer"),
]


def timed(command: list[str]) -> tuple[str, float]:
    start = time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout, time.monotonic() - start


def run_cldyno(program: str, device: str) -> Figures:
    ids = [quantity.label.split()[0] for quantity in QUANTITIES]
    output, seconds = timed([program, "--json", "-d", device, *ids])
    figures = {
        " ".join([result["id"], *result["params"].values()]): result["value"]
        for result in json.loads(output)["devices"][0]["results"]
        if result["status"] == "ok"
    }
    return figures | {WALL_TIME: seconds}


def run_clpeak(program: str, device: str) -> Figures:
    platform, index = device.split(":")
    flags = {quantity.flag for quantity in QUANTITIES}
    with tempfile.NamedTemporaryFile(suffix=".xml") as file:
        _, seconds = timed([program, "-p", platform, "-d", index, "--xml-file", file.name, *flags])
        tree = ElementTree.parse(file.name)
    figures = {WALL_TIME: seconds}
    for quantity in QUANTITIES:
        values = [float(element.text) for element in tree.iterfind(f".//{quantity.path}") if element.text]
        if values:
            figures[quantity.label] = max(values)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-d", "--device", default="0:0", help="PLATFORM:DEVICE, as `cldyno devices` shows it")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cldyno", default=str(Path(__file__).parent.parent / "build/cldyno"))
    parser.add_argument("--clpeak", default="clpeak")
    options = parser.parse_args()

    ours: dict[str, list[float]] = defaultdict(list)
    theirs: dict[str, list[float]] = defaultdict(list)
    turns = [(run_cldyno, options.cldyno, ours), (run_clpeak, options.clpeak, theirs)]
    for _ in range(options.rounds):
        for run, program, seen in turns:
            for label, value in run(program, options.device).items():
                seen[label].append(value)
        turns.reverse()  # so that neither always runs on the warmer device

    print("| Quantity | Unit | cldyno | clpeak | Ratio |\n| --- | --- | ---: | ---: | ---: |")
    for label, unit in [(quantity.label, quantity.unit) for quantity in QUANTITIES] + [(WALL_TIME, "s")]:
        if ours[label] and theirs[label]:
            mine, other = statistics.median(ours[label]), statistics.median(theirs[label])
            print(f"| {label} | {unit} | {mine:,.1f} | {other:,.1f} | {mine / other:.2f} |")


if __name__ == "__main__":
    main()

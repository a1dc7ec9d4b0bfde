#!/usr/bin/env python3
"""Tries `cldyno ab` on cases whose truth is known, and counts its verdicts.

alarms:  the same set-up on both sides, so any `better` or `worse` is false.
power:   the tests' layer slows compute.fp32 on side b; it alone should be `worse`. Needs -DCLDYNO_TESTS=ON.
"""

import argparse
import json
import subprocess
from pathlib import Path

BENCHMARKS = ["compute.fp32", "compute.int32", "memory.read"]
ONLY_FP32 = "-DFMA="  # in the build options of no other of those


def trial(command: list[str]) -> set[str]:
    """Prints one experiment, and returns what it found: "worse compute.fp32" and the like."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    document = json.loads(done.stdout)
    changes = [
        f"{entry['id']} {100 * (entry['ratio'] - 1):+.1f}% {entry['verdict']}"
        for entry in document["comparison"]
        if entry.get("shapes") != "same"
    ]
    print(f"{document['rounds']:3} rounds {document['seconds']:4.0f} s  {', '.join(changes)}", flush=True)
    return {
        f"{entry['verdict']} {entry['id']}"
        for entry in document["comparison"]
        if entry["verdict"] in ("better", "worse")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("case", choices=["alarms", "power"])
    parser.add_argument("-d", "--device", default="0:0")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--time", default="110", help="seconds for each trial")
    parser.add_argument("--threshold", default="2")
    parser.add_argument("--drag", default="20", help="the percentage by which the kernel is slowed")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build-test")
    options = parser.parse_args()

    command = [str(options.build / "cldyno"), "ab", *BENCHMARKS, "--json", "-d", options.device]
    command += ["--time", options.time, "--threshold", options.threshold]
    expected = set()
    if options.case == "power":
        layer = f"OPENCL_LAYERS={options.build.resolve() / 'tests/libfault_layer.so'}"
        for change in [layer, f"FAULT_MATCH={ONLY_FP32}", f"FAULT_DRAG={options.drag}"]:
            command += ["--b-env", change]
        command += ["--a-env", layer]
        expected = {"worse compute.fp32"}

    findings = [trial(command) for _ in range(options.trials)]
    print(f"{sum(bool(found - expected) for found in findings)} of {len(findings)} raised a false alarm")
    if expected:
        print(f"{sum(expected <= found for found in findings)} of {len(findings)} found the slowed kernel")


if __name__ == "__main__":
    main()

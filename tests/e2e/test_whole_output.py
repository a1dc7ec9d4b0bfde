"""One fault in one launch makes a result wrong, wherever in a large output it is and whoever checks that."""

import copy
import json
from pathlib import Path

import pytest
from harness import cldyno, tiny

pytestmark = pytest.mark.sample(
    *["compute.fp32", "memory.local", "math.sqrt", "image.read", "memory.copy-host", "transfer", "check"]
)

# The host checks a CPU's outputs. Those of a GPU go through the checking kernels.
CHECKERS = {"host": {}, "kernel": {"type": 4}}

# Each of these outputs has 6,144 words, given so many items.
ITEMS = dict.fromkeys(
    [
        *["compute.fp32", "memory.copy", "memory.local", "atomic.global", "atomic.local"],
        *["collective.barrier", "math.sqrt", "image.sample", "transfer.fill", "transfer.device"],
    ],
    6144,
) | {"image.read": 6144 * 1024}
MIDDLE = 3001

# The size has been found by then, and at least three launches follow.
ONE_LAUNCH = {"from": 7, "once": 1}


@pytest.fixture
def measure(everything):
    """Measures a benchmark's first result at that size, in the shape whose program has been compiled."""

    def run(benchmark_id, checker, exits=1, **faults):
        document = copy.deepcopy(everything.document)
        [device] = document["devices"]
        device["results"] = [result for result in device["results"] if result["id"] == benchmark_id]
        for result in device["results"]:
            result["shape"] |= {"items": ITEMS[benchmark_id], "iterations": 1}
        Path("shapes.json").write_text(json.dumps(document))
        faults |= CHECKERS[checker] | {"largest_buffer": 64 << 20 if "image" in benchmark_id else 4 << 20}
        return cldyno("--json", benchmark_id, "--shapes-from", "shapes.json", faults=faults, exits=exits)

    return run


def assert_names(result, word):
    assert result["status"] == "wrong"
    assert f"[{word}] is" in result["reason"]


@pytest.mark.parametrize("checker", CHECKERS)
@pytest.mark.parametrize("benchmark_id", ITEMS)
def test_one_wrong_word_in_one_launch_is_named(measure, benchmark_id, checker):
    command = "copy" if benchmark_id.startswith("transfer") else "launch"
    first, *others = measure(benchmark_id, checker, **{command: "corrupt"}, word=MIDDLE, **ONE_LAUNCH).results
    assert_names(first, MIDDLE)
    assert all(result["status"] == "ok" for result in others)


# The host checks a write by reading it back, so there a fault in reads would strike the write's result.
@pytest.mark.parametrize(
    ("call", "checker"), [("write", "host"), ("write", "kernel"), ("read", "kernel"), ("map", "host")]
)
def test_so_is_one_in_a_transfer(call, checker):
    faults = CHECKERS[checker] | {call: "corrupt", "word": 300_001, "from": 2, "once": 1}
    results = tiny("compat.transfer", faults=faults, exits=1).results
    [wrong] = [result for result in results if result["status"] != "ok"]
    assert_names(wrong, 300_001)
    assert wrong["params"] == {"call": call}


@pytest.mark.parametrize("benchmark_id", ["compute.fp32", "image.read"])
def test_two_words_that_changed_places_are_seen(measure, benchmark_id):
    assert_names(measure(benchmark_id, "kernel", launch="swap", word=MIDDLE, **ONE_LAUNCH).result, MIDDLE)


@pytest.mark.parametrize("benchmark_id", ["compute.fp32", "image.read", "image.sample"])
def test_half_a_launch_cannot_hide_behind_an_earlier_answer(measure, benchmark_id):
    assert_names(measure(benchmark_id, "kernel", launch="half", **ONE_LAUNCH).result, 6144 // 2)


@pytest.mark.parametrize("fault", ["skip", "half", "corrupt"])
@pytest.mark.parametrize("benchmark_id", ["compute.fp32", "image.read"])
def test_a_check_that_goes_wrong_once_never_passes(measure, benchmark_id, fault):
    run = measure(benchmark_id, "kernel", check=fault, once=1, **{"from": 6})
    assert run.observed["touched"] == [1]
    assert run.result["status"] == "wrong"
    assert "the kernel that checks" in run.result["reason"]


def test_a_check_that_can_see_no_difference_never_passes(measure):
    result = measure("transfer.fill", "kernel", source="word != due", becomes="false").result
    assert "the kernel that checks" in result["reason"]


def test_the_host_checks_everything_if_the_checking_kernels_do_not_build(measure):
    broken = {"source": "#define BATCH", "becomes": "#error"}
    assert measure("transfer.fill", "kernel", exits=0, **broken).observed["touched"] == [1]
    result = measure("transfer.fill", "kernel", copy="corrupt", word=MIDDLE, **ONE_LAUNCH, **broken).result
    assert_names(result, MIDDLE)


def test_a_dropped_read_cannot_hide_behind_an_earlier_results_data():
    """A GPU with memory of its own reads into the pinned memory that it has just written from."""
    selectors, gpu = ["transfer.write:pinned", "transfer.read:pinned"], {"type": 4, "unified_memory": 0}
    assert [result["verified"] for result in tiny(*selectors, faults=gpu).results] == [True, True]
    read = tiny(*selectors, faults=gpu | {"read": "drop"}, exits=1).results[1]
    assert "host[0] is 0xdeadbeef (never written)" in read["reason"]

"""What is particular to the application kernels; test_benchmarks.py holds them to the faults."""

import json
from pathlib import Path

import pytest
from harness import AS_A_GPU, benchmark_ids, cldyno, posing, tiny


@pytest.mark.parametrize("benchmark_id", benchmark_ids("app"))
def test_each_has_its_intensity_and_disclaims_other_programs_scores(everything, benchmark_id):
    for result in everything.results_for(benchmark_id):
        assert result["status"] == "unsupported" or result["details"]["roofline"]["ops_per_byte"] > 0
    assert "not comparable" in " ".join(cldyno("explain", benchmark_id).stdout.split())


# The kernels that write each application's output, and after how many of their runs the word goes wrong.
# A result has at least seven launches. These counts end the sixth, but an earlier one of app.md, whose
# systems differ in their steps, and the fourth of app.fft, whose check runs the kernel too.
LATE_WRITES = {
    "app.gemm": ("gemm", 6),
    "app.fft": ("first_step", 6),
    "app.spmv": ("multiply", 6),
    "app.cg": ("descend", 12),
    "app.reduce": ("reduce", 18),
    "app.scan": ("scan", 6),
    "app.sort": ("move_keys", 24),
    "app.stencil": ("sweep", 6),
    "app.lattice": ("stream_and_collide", 12),
    "app.md": ("advance", 20),
    "app.correlate": ("correlate", 6),
    "app.pathtrace": ("render", 6),
    "app.hash": ("hash_chain collide", 6),
    "app.video": ("blur_down", 12),
}


@pytest.mark.sample("stencil", "lattice", "scan")
@pytest.mark.parametrize("benchmark_id", benchmark_ids("app"))
def test_one_wrong_word_in_one_late_launch_is_seen(benchmark_id):
    kernels, every = LATE_WRITES[benchmark_id]
    # Only the first three words of the buffer for the sums are output.
    word = 1 if benchmark_id == "app.reduce" else "middle"
    # A wrong result ends at once, so the count begins anew for the next.
    faults = {"launch": "corrupt", "last_slice": kernels, "every": every, "word": word}
    run = tiny(benchmark_id, faults=faults, exits=1)
    statuses = [result["status"] for result in run.results if result["status"] != "unsupported"]
    assert statuses == ["wrong"] * len(run.observed["touched"])


@pytest.mark.sample("stencil")
@pytest.mark.parametrize(
    ("benchmark_id", "axis", "on_a_cpu", "on_a_gpu"),
    [
        ("app.stencil", "width", [16], [4]),
        ("app.lattice", "width", [16], [1]),
        ("app.scan", "group", [1], [256]),
    ],
)
def test_a_cpu_takes_whole_lines_and_a_gpu_doesnt(everything, benchmark_id, axis, on_a_cpu, on_a_gpu):
    gpus = tiny(benchmark_id, faults={"type": AS_A_GPU["type"]}).results
    for results, expected in [(everything.results_for(benchmark_id), on_a_cpu), (gpus, on_a_gpu)]:
        assert [result["shape"][axis] for result in results] == expected
        assert all(result["verified"] for result in results)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("device", "width"),
    [({"float_lanes": 4}, 8), ({"float_lanes": 8}, 8), ({"float_lanes": 16}, 16), ({"type": "gpu"}, 1)],
)
def test_the_short_transforms_take_vectors_that_suit_the_registers(device, width):
    results = tiny("app.fft", faults=posing({"type": "cpu"} | device)).results
    assert [(result["shape"]["width"], result["verified"]) for result in results] == [
        (width, True),
        (width, True),
        (1, True),
    ]


@pytest.mark.thorough
def test_a_shape_that_was_saved_without_a_width_keeps_its_narrow_kernel():
    document = tiny("app.stencil").document
    del document["devices"][0]["results"][0]["shape"]["width"]
    Path("old.json").write_text(json.dumps(document))
    result = tiny("app.stencil", "--shapes-from", "old.json").result
    assert (result["shape"]["width"], result["verified"]) == (4, True)


def test_the_share_is_of_the_roofline_that_this_run_measured():
    # With a budget, a busy machine would skip the last result.
    run = cldyno("compute.int32", "memory.read", "app.reduce", "--json", "--no-binaries", "-o", "table.txt")
    peak, bandwidth, reduce = run.results
    place = reduce["details"]["roofline"]
    assert (place["peak"], place["bandwidth"], place["bound"]) == (
        peak["value"],
        bandwidth["value"],
        "memory",
    )
    assert place["share"] == pytest.approx(reduce["value"] / bandwidth["value"], rel=1e-4)
    with open("table.txt") as table:
        assert f"{place['share']:.0%} of the roofline" in table.read()


def test_roofs_that_were_not_selected_are_used_but_not_listed():
    # The application is measured even if its roofs use up the budget.
    place = cldyno("app.reduce", "--json", "--time", 3).result["details"]["roofline"]
    assert place["peak"] > 0
    assert place["bandwidth"] > 0


@pytest.mark.parametrize(
    ("faults", "roof_id", "status"),
    [
        ({"launch": "corrupt", "match": "-DCHAINS"}, "compute.int32", "wrong"),
        # The note would name compute.int32 if its value had been lost with the worker.
        ({"accident": "abort", "in": "build", "match": "-DSUMS"}, "memory.read", "crashed"),
    ],
)
def test_a_bad_roof_is_reported_although_it_was_not_selected(faults, roof_id, status):
    roof, reduce = cldyno("app.reduce", "--json", "--time", 3, faults=faults, exits=1).results
    assert (roof["id"], roof["status"], reduce["status"]) == (roof_id, status, "ok")
    assert f"there is no roofline, for {roof_id} gave no value" in reduce["notes"]


@pytest.mark.parametrize(
    ("faults", "status"),
    [
        # Of four tiles, the last one, two or all four are sliced.
        ({"units": 3}, "ok"),
        ({"units": 2}, "ok"),
        ({"units": 64}, "ok"),
        ({"launch": "half"}, "wrong"),
        ({"launch": "skip", "every": 3}, "wrong"),
        ({"source": "sum += parts", "becomes": "sum = parts", "units": 3}, "wrong"),
    ],
)
def test_a_gpus_gemm_adds_up_its_sliced_tiles(faults, status):
    run = tiny("app.gemm", faults=faults | {"type": AS_A_GPU["type"]}, exits=int(status == "wrong"))
    assert [result["status"] for result in run.results] == [status, status, "unsupported"]


@pytest.mark.sample("reduce")
@pytest.mark.parametrize("benchmark_id", ["app.gemm", "app.reduce"])
def test_on_a_slow_gpu_the_work_is_split_into_short_commands(benchmark_id):
    run = tiny(benchmark_id, faults={"type": AS_A_GPU["type"], "group_ms": 60})
    measured = [result for result in run.results if result["status"] != "unsupported"]
    assert all(result["verified"] and result["shape"]["slices"] > 1 for result in measured)
    assert max(run.observed["command_seconds"]) < 0.25

"""When the driver's cache is cold, other processes build the rest of the plan's programs."""

import os
from collections import Counter

import pytest
from harness import cldyno

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one processor builds nothing ahead")

# Each point has a program of its own, and no search.
POINTS = [f"ilp:width={width},chains={chains}" for width in (1, 4) for chains in (1, 2, 4, 8)]
FIRST_PROGRAM = "-DWIDTH=1 -DCHAINS=1 "
COLD = {"slow_builds": 1, "slow_options": FIRST_PROGRAM}


def run_points(*arguments, **options):
    return cldyno("--json", "--no-binaries", *POINTS, *arguments, **options)


def test_builders_build_the_programs_that_are_timed_and_end_before_those_are():
    # On a busy machine mad may seem the quicker, and builders take fma.
    run = run_points(faults=COLD | {"source": "#define multiply_add mad", "becomes": "#error"})
    assert run.stderr.count("building ahead") == 1
    assert [result["verified"] for result in run.results] == [True] * len(POINTS)
    assert not any("tiny" in result["details"] for result in run.results)
    builds = run.observed["build_options_hash"]
    later = len(POINTS) - 1
    timed = builds[-later:]
    assert len(set(timed)) == later
    assert Counter(build for build in builds[:-later] if build in timed) == Counter(timed)


@pytest.mark.thorough
def test_on_a_cpu_they_build_the_shapes_that_a_search_is_sure_to_try():
    cold = {"slow_builds": 1, "slow_options": "-DWEIGHT="}
    shown = run_points("compute.fp32", "memory.local", faults=cold)
    alone = cldyno("--no-binaries", "memory.local", faults={})
    builds = Counter(shown.observed["build_options_hash"])
    assert sum(builds[options] > 1 for options in set(alone.observed["build_options_hash"])) >= 2


@pytest.mark.thorough
@pytest.mark.parametrize("selector", ["app.hash:blake2b", "app.fft:1048576", "graph.cc:road"])
def test_the_last_program_is_built_ahead_although_the_least_work_differs(selector):
    builds = run_points(selector, faults=COLD).observed["build_options_hash"]
    alone = cldyno("--no-binaries", selector, faults={}).observed["build_options_hash"]
    assert builds.count(alone[-1]) > alone.count(alone[-1])


@pytest.mark.parametrize(
    ("faults", "arguments"),
    [(COLD | {"slow_builds": 2}, ()), (COLD, ("--time", 8))],
    ids=["a driver without a cache", "a budget"],
)
def test_nothing_is_built_ahead_in_vain(faults, arguments):
    assert "building ahead" not in run_points(*arguments, faults=faults).stderr


def test_a_wrong_answer_that_only_a_builder_sees_is_reported():
    # The first process that the fault could touch is the one that times.
    run = run_points(faults=COLD | {"launch": "corrupt", "later": 1, "match": "-DFMA="}, exits=1)
    first, *rest = run.results
    assert first["verified"]
    assert {result["status"] for result in rest} == {"wrong"}
    assert all("while building ahead" in result["notes"][-1] for result in rest)


def test_a_failure_that_only_a_builder_meets_is_a_warning():
    run = run_points(faults=COLD | {"refuse": 1, "code": 59, "later": 1, "match": "-DFMA="})
    assert all(result["verified"] for result in run.results)
    assert sum("ahead, at --size tiny" in warning for warning in run.document["warnings"]) == len(POINTS) - 1

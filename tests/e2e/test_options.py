"""The options that change how a run measures."""

import json
import re
from pathlib import Path

from harness import QUICK, cldyno, load, tiny


def shapes_tried(log):
    lines = re.findall(r"^\s+((?:\w+=\d+\W+)+)[\d.,]+ GFLOP/s", log, re.MULTILINE)
    return [{name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", line)} for line in lines]


def edit_saved_result(path, benchmark_id, change):
    document = load(path)
    [result] = [result for result in document["devices"][0]["results"] if result["id"] == benchmark_id]
    change(result)
    path.write_text(json.dumps(document))


def test_verbose_shows_the_shapes_tried_and_the_winner_is_one_of_them(searched):
    [result] = searched.results_for("compute.fp32")
    assert any(shape.items() <= result["shape"].items() for shape in shapes_tried(searched.stderr))


def test_tiny_results_warn_that_they_say_nothing_about_speed(everything, searched):
    def warns(result):
        return any("--size tiny" in note for note in result["notes"])

    assert all(warns(result) for result in everything.results if result["status"] == "ok")
    assert not any(warns(result) for result in searched.results)


def test_a_spent_time_budget_skips_what_is_left():
    results = cldyno("launch", "--json", "--time", "0.000001").results
    assert {(result["status"], "--time" in result["reason"]) for result in results} == {("skipped", True)}


def test_an_ample_time_budget_skips_nothing():
    assert {result["status"] for result in tiny("transfer", "--time", "200").results} == {"ok"}


def test_shapes_from_skips_the_search(searched):
    Path("old.json").write_text(searched.stdout)
    [old] = searched.results_for("compute.fp32")
    again = cldyno("compute.fp32", "--json", "--verbose", "--shapes-from", "old.json")
    assert shapes_tried(again.stderr) == []
    # The sizes may shrink, if the machine is busier now.
    sizes = {"items": None, "iterations": None}
    assert again.result["shape"] | sizes == old["shape"] | sizes


def test_shapes_from_uses_a_shape_that_is_not_the_usual_one(saved):
    unusual = {"group": 4, "width": 2, "fma": 0}
    edit_saved_result(saved, "compute.fp32", lambda result: result["shape"].update(unusual))
    assert unusual.items() <= tiny("compute.fp32", "--shapes-from", saved).result["shape"].items()


def test_shapes_from_notes_a_shape_that_cant_be_used(saved):
    edit_saved_result(saved, "compute.fp32", lambda result: result["shape"].update(width=1000))
    result = tiny("compute.fp32", "--shapes-from", saved).result
    assert result["status"] == "ok"
    assert any("width, 1000, can't be used" in note for note in result["notes"])


def test_shapes_from_ignores_another_revision(saved):
    edit_saved_result(saved, QUICK, lambda result: result.update(revision=99))
    assert any("has no shape" in note for note in tiny(QUICK, "--shapes-from", saved).result["notes"])


def test_dump_saves_source_options_log_and_binary():
    tiny("compute.fp32", "--dump", "new/folder")
    files = {path.suffix: path for path in Path("new/folder").glob("*compute.fp32*")}
    assert set(files) == {".cl", ".options", ".log", ".bin"}
    source = files[".cl"].read_text()
    assert "kernel void" in source
    assert '#include "' not in source  # a bug report needs it to stand alone
    assert "-DWIDTH=" in files[".options"].read_text()
    assert files[".bin"].stat().st_size > 0


def test_build_options_reach_the_compiler():
    # Only a compiler that got the option can complain of this name.
    options = "-DUNUSED=1 -Dkernel=no_such_type"
    result = tiny("launch.rate", "--build-options", options, "--dump", ".", exits=1).result
    assert result["status"] == "failed"
    assert "no_such_type" in result["reason"]
    [saved_options], [log] = Path().glob("*.options"), Path().glob("*.log")
    assert saved_options.read_text().endswith(options)
    assert "no_such_type" in log.read_text()


def test_answers_are_exact_under_relaxed_maths():
    assert tiny("compute.fp32", "--build-options", "-cl-fast-relaxed-math").result["status"] == "ok"

"""What is particular to app.md and app.pathtrace: their tolerances catch wrong physics, and the picture."""

import struct
import zlib

import pytest
from harness import cldyno, tiny


@pytest.mark.sample("dispersion", "bounces")
@pytest.mark.parametrize(
    ("benchmark_id", "source", "becomes", "reason"),
    [
        ("app.md", "6.0f * dispersion", "5.9f * dispersion", "forces["),
        ("app.md", "ahead = now + half_kick", "ahead = now", "the energy drifted"),
        ("app.md", "salt.time_step * ahead", "0.99f * salt.time_step * ahead", "places["),
        ("app.md", "ledger.pairs += (uint)", "ledger.pairs += 2 * (uint)", "counted pairs"),
        ("app.pathtrace", "depth + 1 < bounces", "depth + 1 < 1", "differ from the host's"),
        ("app.pathtrace", "facing * way.y", "facing", "differ from the host's"),
    ],
)
def test_wrong_physics_is_wrong(benchmark_id, source, becomes, reason):
    for result in tiny(benchmark_id, faults={"source": source, "becomes": becomes}, exits=1).results:
        assert result["status"] == "wrong"
        assert reason in result["reason"]


@pytest.mark.thorough
def test_only_atoms_far_inside_the_box_do_without_images():
    """The tiny box has no such atoms."""
    assert cldyno("--json", "--no-binaries", "app.md:small").result["verified"]
    faults = {"source": "own.xyz > 1.2f * salt.reach", "becomes": "own.xyz > 0.0f * salt.reach"}
    assert (
        cldyno("--json", "--no-binaries", "app.md:small", faults=faults, exits=1).result["status"] == "wrong"
    )


def chunks_of(png):
    assert png[:8] == b"\x89PNG\r\n\x1a\n"
    rest = png[8:]
    while rest:
        end = 8 + int.from_bytes(rest[:4], "big")
        assert zlib.crc32(rest[4:end]) == int.from_bytes(rest[end : end + 4], "big")
        yield rest[4:8], rest[8:end]
        rest = rest[end + 4 :]


@pytest.mark.usefixtures("everything")  # which has compiled it
def test_dump_saves_the_picture(tmp_path):
    details = tiny("app.pathtrace", "--dump", tmp_path).result["details"]
    [path] = tmp_path.glob("*app.pathtrace.png")
    chunks = dict(chunks_of(path.read_bytes()))
    assert list(chunks) == [b"IHDR", b"IDAT", b"IEND"]
    width, height, bits, colour_type = struct.unpack(">IIBB3x", chunks[b"IHDR"])
    assert (width * height, bits, colour_type) == (details["pixels"], 8, 2)
    rows = zlib.decompress(chunks[b"IDAT"])
    assert len(rows) == height * (1 + 3 * width)
    assert len(set(rows)) > 30

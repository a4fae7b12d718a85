"""Seeded property tests: round trips, files cut anywhere, and bytes changed anywhere."""

import os
import random
import sys

import pytest
from helpers import float32, needs, one_warning, our_warnings

import tfcompat_summary as tfs
from tfcompat_summary import DamagedFileError, SummaryWriter, last_step, read_events
from tfcompat_summary.wire.proto import varint
from tfcompat_summary.wire.records import frame, header

pytestmark = needs("numpy", "no-tensorflow")


def random_run(folder, seed, count):
    """Returns the file's path, and for each point the record's span and (tag, step, value)."""
    noise, points = random.Random(seed), []
    tags = [
        "".join(noise.choices("ab损", k=noise.choice([2, 12])))
        for _ in range(noise.choice([2, 40]))
    ]
    row = noise.sample(sorted(set(tags)), noise.randint(1, len(set(tags))))
    step = noise.choice([0, 120, 16380, 2**40, -20])
    with SummaryWriter(folder, backend="python") as writer:
        (path,) = folder.iterdir()
        for _ in range(count):
            start, choice = path.stat().st_size, noise.random()
            step += noise.randrange(3)
            values = {
                tag: noise.uniform(-9, 9) for tag in (row if choice < 0.3 else [noise.choice(tags)])
            }
            writer.log(
                {**values, "text": noise.choice(["aa", "bb"])} if choice > 0.8 else values, step
            )
            span = range(start, path.stat().st_size)
            points += [(span, (tag, step, float32(value))) for tag, value in values.items()]
    return path, points


def assert_reads(folder, expected):
    """All three readers agree with `expected`. Returns the warnings of one."""
    by_tag = {}
    for tag, step, value in expected:
        by_tag.setdefault(tag, []).append((step, value))
    with our_warnings() as texts:
        scalars = tfs.read_scalars(folder)
    assert [(t, list(zip(s.steps, s.values))) for t, s in scalars.items()] == list(by_tag.items())
    with our_warnings() as same_texts:
        streamed = [(e.tag, e.step, e.value) for e in read_events(folder) if e.kind == "scalar"]
    assert streamed == expected and same_texts == texts
    with our_warnings():
        for tag in list(by_tag)[:2]:
            assert last_step(folder, tag) == by_tag[tag][-1][0]
    return texts


@pytest.mark.parametrize("seed", range(12))
def test_round_trip(run, seed, monkeypatch):
    monkeypatch.setattr(
        "tfcompat_summary.reader.fast.blocks.BLOCK_SIZE", [500, 9000, 2**21][seed % 3]
    )
    _, points = random_run(run, seed, 600)
    assert assert_reads(run, [point for _, point in points]) == []


def test_lengths_whose_second_byte_is_zero(run):
    with SummaryWriter(run, backend="python") as writer:
        for step, size in enumerate(range(2**16 - 100, 2**16 + 300, 20)):
            writer.log({"x": 1, "text": "\0" * size}, step)
    assert assert_reads(run, [("x", step, 1) for step in range(20)]) == []


def run_with_large_records(folder, seed):
    """As `random_run`. A few of the scalars are in large records, alone or beside a text."""
    noise, points = random.Random(seed), []
    with SummaryWriter(folder, backend="python") as writer:
        (path,) = folder.iterdir()
        for step in range(400):
            start, size = path.stat().st_size, 2**16 + noise.randrange(-60, 200)
            kind = noise.choice(["small"] * 20 + ["image", "text", "beside", "described"])
            if kind == "image":
                writer.add_image("image", [[noise.random() for _ in range(size)]], step)
            elif kind == "text":
                writer.add_text("text", "\0" * size, step)
            elif kind == "beside":
                writer.log({"text": "t" * size, "x": step}, step)
            else:
                writer.add_scalar(
                    "x", step, step, summary_description="d" * size * (kind != "small")
                )
            if kind not in ("image", "text"):
                points.append((range(start, path.stat().st_size), ("x", step, step)))
    return path, points


@pytest.mark.parametrize("seed", range(3))
@needs("once")
def test_large_records_among_small_ones(run, seed, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.reader.fast.blocks.BLOCK_SIZE", [500, 9000, 2**21][seed])
    path, points = run_with_large_records(run, seed)
    assert assert_reads(run, [point for _, point in points]) == []
    assert tfs.read_scalars(run, "x")["x"].steps.tolist() == [point[1] for _, point in points]
    data, noise = path.read_bytes(), random.Random(seed)
    near_headers = [span.stop + noise.randrange(50) for span, _ in noise.sample(points[:-1], 12)]
    for at in near_headers + noise.sample(range(100, len(data)), 6):
        path.write_bytes(data[:at] + bytes([data[at] ^ 1 << noise.randrange(8)]) + data[at + 1 :])
        whole = [point for span, point in points if at not in span]
        assert len(assert_reads(run, whole)) == 1
        with our_warnings():
            assert tfs.read_scalars(run, "x")["x"].steps.tolist() == [point[1] for point in whole]


def test_only_a_strict_read_checks_large_values_of_other_tags(run):
    with SummaryWriter(run, backend="python") as writer:
        writer.add_text("text", "t" * 2**17)
        writer.add_scalar("x", 1)
    (path,) = run.iterdir()
    path.write_bytes(path.read_bytes().replace(b"tttt", b"TTTT", 1))
    assert list(tfs.read_scalars(run, "x")) == ["x"]
    with pytest.raises(DamagedFileError, match="corrupt"):
        tfs.read_scalars(run, "x", strict=True)


@needs("once")
def test_cut_off_at_any_byte(run, monkeypatch):
    monkeypatch.setattr("psutil.process_iter", list)  # 2,000 searches for a writer would be slow.
    path, points = random_run(run, 1, 12)
    data = path.read_bytes()
    boundaries = {0, points[0][0].start, *(span.stop for span, _ in points)}
    for size in {*range(400), *range(len(data) - 300, len(data))}:
        path.write_bytes(data[:size])
        texts = assert_reads(run, [point for span, point in points if span.stop <= size])
        start = max(boundary for boundary in boundaries if boundary <= size)
        assert [f"cut off at byte {start}" in text for text in texts] == [True] * (size > start)


@pytest.mark.parametrize("seed", range(4))
@needs("once")
def test_a_flipped_bit_or_zeroed_stretch_costs_only_the_records_hit(run, seed):
    path, points = random_run(run, seed, 80)
    data, noise = path.read_bytes(), random.Random(seed)
    for _ in range(60):
        damaged, at = bytearray(data), noise.randrange(points[0][0].start, len(data))
        if noise.random() < 0.7:
            damaged[at] ^= 1 << noise.randrange(8)
        else:
            damaged[at : at + 150] = bytes(len(data[at : at + 150]))
        path.write_bytes(damaged)
        hit = [s for s, _ in points if damaged[s.start : s.stop] != data[s.start : s.stop]]
        texts = assert_reads(run, [point for span, point in points if span not in hit])
        assert not hit or f"corrupt at byte {hit[0].start}" in texts[0]


def test_strict_raises(run):
    path, _ = random_run(run, 0, 5)
    path.write_bytes(path.read_bytes()[:-1])
    for read in (
        tfs.read_scalars,
        tfs.read_runs,
        last_step,
        lambda *a, **k: list(read_events(*a, **k)),
    ):
        with pytest.raises(DamagedFileError, match="cut off"):
            read(run, strict=True)


def test_a_file_that_is_still_being_written_is_not_damage(run):
    path, points = random_run(run, 0, 5)
    with open(path, "ab", buffering=0) as live:
        live.write(frame(b"x" * 100)[:50])
        assert assert_reads(run, [point for _, point in points]) == []
        assert tfs.read_scalars(run, strict=True)


def test_a_reader_of_a_cut_off_file_is_not_taken_for_its_writer(run):
    path, points = random_run(run, 0, 5)
    path.write_bytes(path.read_bytes() + frame(b"x" * 100)[:50])
    os.utime(path, (0, 0))  # Outside Linux, only the file's age tells them apart.
    with open(path, "rb"):
        (text,) = assert_reads(run, [point for _, point in points])
    assert "cut off" in text


def test_without_psutil_an_unfinished_record_is_reported(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "psutil", None)
    path, points = random_run(run, 0, 5)
    path.write_bytes(path.read_bytes() + frame(b"x" * 100)[:50])
    with open(path, "ab"):
        (text,) = assert_reads(run, [point for _, point in points])
    assert "cut off" in text


@pytest.mark.parametrize("length", [5000, 2**31, 2**64 - 1])
def test_whole_records_after_a_torn_one_that_claims_any_length(run, length):
    path, points = random_run(run, 0, 9)
    data, middle = path.read_bytes(), points[4][0].start
    path.write_bytes(data[:middle] + header(length) + b"torn" + data[middle:])
    (text,) = assert_reads(run, [point for _, point in points])
    assert f"corrupt at byte {middle}" in text


def test_records_inside_a_record_are_only_data(run, tmp_path):
    inner, _ = random_run(tmp_path / "inner", 0, 300)
    with SummaryWriter(run, backend="python") as writer:
        writer.add_scalar("x", 1, 1)
        writer.add_event(b"\x22" + varint(inner.stat().st_size) + inner.read_bytes())
    assert last_step(run) == 1
    (path,) = run.iterdir()
    path.write_bytes(path.read_bytes()[:-4] + bytes(4))
    assert len(assert_reads(run, [("x", 1, 1)])) == 1


def test_a_record_that_is_no_event(run):
    path, points = random_run(run, 0, 3)
    path.write_bytes(path.read_bytes() + frame(b"\xff\xff"))
    (text,) = assert_reads(run, [point for _, point in points])
    assert "malformed" in text


def test_a_file_of_nothing_but_headers_is_passed_over(run):
    run.mkdir()
    (run / "tfevents").write_bytes(b"?" + (header(500_000) + b"?") * 80_000)
    with one_warning("corrupt at byte 0"):
        assert tfs.read_scalars(run) == {}

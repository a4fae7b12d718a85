"""Runs of the shapes that real programs leave, and the commands that read a whole run."""

import contextlib
import glob
import io
import os
import random
import shutil

import checks
import readers
import workloads
from bench import Side, ratio
from child import Job
from report import Goal, timings
from workloads import TAGS

MILLION, TEXT_ROWS = 1_000_000, 10_000
PEERS = {"EventAccumulator": 40, "Rust server": 1}


def numbers(tags, step):
    return {tag: workloads.number(step, index) for index, tag in enumerate(tags)}


def plain_rows():
    return (numbers(TAGS, step) for step in range(TEXT_ROWS))


def rows_with_text():
    return ({**row, "status": f"{'#' * (n % 30)} {n}"} for n, row in enumerate(plain_rows()))


def changing_rows():
    """Each has about half of 40 tags."""
    noise, tags = random.Random(0), [*TAGS, *(f"eval/{'long_' * n}return" for n in range(5))]
    tags += [f"rollout/episode_{number}" for number in range(15)]
    return (numbers([tag for tag in tags if noise.random() < 0.5], n) for n in range(5000))


def wide_rows():
    tags = [f"layer_{number}/norm" for number in range(10_000)]
    return (numbers(tags, step) for step in range(50))


def rows_of_one():
    return ({tag: value} for tag, value, _ in workloads.scalar_points(20_000))


def make_run(folder, rows, image_every=0):
    import numpy as np

    from tfcompat_summary import SummaryWriter

    noise = np.random.RandomState(0)
    with SummaryWriter(folder, backend="python", buffered=True) as writer:
        for step, row in enumerate(rows()):
            writer.log(row, step)
            if image_every and step % image_every == 0:
                pixels = noise.randint(noise.randint(2, 256), size=(3, 32, 32))
                writer.add_image("image", pixels.astype(np.uint8), step)


def digest_of(rows):
    return checks.digest(([step] * len(row), row.values()) for step, row in enumerate(rows()))


def against_tensorboard(bench):
    shapes = {
        "rows with changing keys": (changing_rows, 0),
        "rows of 10,000 tags": (wide_rows, 0),
        "a 32² image after every 20 scalars": (rows_of_one, 20),
    }
    for shape, (rows, image_every) in shapes.items():
        folder = bench.folder(shape, make_run, rows, image_every)
        sides = {name: readers.side(name, folder) for name in ["ours", *PEERS]}
        sides["EventAccumulator"].turns = 1
        results, expected = bench.take_turns(sides, turns=3), digest_of(rows)
        readers.check(results, expected)
        yield timings(f"Reading {expected[0]:,} scalars, {shape}", results)
        for peer, target in PEERS.items():
            what = f"`read_scalars`, {shape}, against TensorBoard's {peer}"
            yield Goal(what, ratio(results, peer, "ours"), target)


def beside_text(bench):
    sides = {
        name: readers.side("ours", bench.folder(name, make_run, rows))
        for name, rows in (("rows of 20", plain_rows), ("with a changing text", rows_with_text))
    }
    results = bench.take_turns(sides, turns=3)
    readers.check(results, digest_of(plain_rows))
    yield timings(f"Reading {20 * TEXT_ROWS:,} scalars beside text", results)
    what = "`read_scalars` on rows of 20 with a changing text, over the same without"
    yield Goal(what, ratio(results, *reversed(sides)), 5, at_most=True)


def resuming(folder):
    from tfcompat_summary import SummaryWriter, last_step

    def resume():
        with SummaryWriter(folder, backend="python", resume=True, filename_suffix=".new") as writer:
            writer.add_scalar(TAGS[0], 0)

    def reset():
        for path in glob.glob(os.path.join(folder, "*.new")):
            os.remove(path)

    return Job(resume, lambda _: last_step(folder, TAGS[0]), reset)


def command(*arguments):
    from tfcompat_summary.cli import main

    with contextlib.redirect_stdout(io.StringIO()) as screen:
        main(arguments)
    return screen.getvalue()


def diagnosing(folder):
    return Job(lambda: command("doctor", folder), lambda report: report)


def converting(folder):
    (read, columns), target = readers.load("ours"), f"{folder}, converted"
    return Job(
        lambda: command("convert", folder, target),
        lambda _: checks.digest(columns(read(target))),
        lambda: shutil.rmtree(target, ignore_errors=True),
    )


def copy_of(target, source):
    shutil.copytree(source, target)


def whole_runs(bench):
    expected = checks.expected_digest(MILLION)
    for layout in ("one an event", "in rows"):
        folder = bench.folder(
            f"a million, {layout}", workloads.make_run, MILLION, layout == "in rows"
        )
        sides = {
            "read_scalars": readers.side("ours", folder),
            "resume=True": Side(resuming, bench.folder(f"resumed, {layout}", copy_of, folder)),
            "doctor": Side(diagnosing, folder),
            "convert": Side(converting, folder),
        }
        results = bench.take_turns(sides, turns=3)
        readers.check({name: results[name] for name in ("read_scalars", "convert")}, expected)
        assert results["resume=True"]["outcome"] == MILLION // 20 + 1
        assert f"{MILLION} values of 20 tag(s)" in results["doctor"]["outcome"]
        yield timings(f"A run of a million scalars, {layout}", results)
        for name, target in (("resume=True", 2), ("doctor", 3), ("convert", 5)):
            cost = ratio(results, name, "read_scalars")
            yield Goal(f"`{name}` over `read_scalars`, {layout}", cost, target, at_most=True)


def measure(bench):
    yield from against_tensorboard(bench)
    yield from beside_text(bench)
    yield from whole_runs(bench)

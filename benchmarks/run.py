"""Runs us and the peers on the same work, checks that all did it, and prints the ratios."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

import checks
import faults
import report
import workloads
from report import Goal

HERE = os.path.dirname(os.path.abspath(__file__))
OURS = "ours python"


class Bench:
    def __init__(self, args, root):
        self._pythons = {"(3.7)": args.tf1_python, "(3.10)": args.tboard_python}
        self.root = root

    def child(self, name, script, *arguments):
        python = self._pythons.get(name.split()[-1], sys.executable)
        command = [python, os.path.join(HERE, script), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
        return json.loads(done.stdout.splitlines()[-1])

    def write(self, names, workload, count):
        sides = {}
        for name in names:
            with tempfile.TemporaryDirectory(dir=self.root) as folder:
                sides[name] = self.child(name, "child.py", "write", name, workload, count, folder)
                first = os.path.join(folder, "0")
                checks.check_written(first, workload, count)
                sides[name]["bytes"] = sum(map(os.path.getsize, checks.files(first)))
        return sides

    def read(self, names, folder, expected):
        sides = {name: self.child(name, "child.py", "read", name, folder) for name in names}
        for name, side in sides.items():
            assert side["digest"] == expected, f"{name} read {side['digest']}, not {expected}"
        return sides

    def make_run(self, name, count, in_rows=False, images=0):
        from tfcompat_summary import SummaryWriter

        folder, pixels = os.path.join(self.root, name), workloads.picture("noise")
        with SummaryWriter(folder, backend="python", buffered=True) as writer:
            for step in range(count // 20):
                if images and step % (count // 20 // images) == 0:
                    writer.add_image("image", pixels, step + 1)
                row = {tag: workloads.number(step, i) for i, tag in enumerate(workloads.TAGS)}
                for part in [row] if in_rows else ({tag: x} for tag, x in row.items()):
                    writer.log(part, step + 1)
        return folder


def ratio(sides, slow, fast=OURS):
    return sides[slow]["cpu"] / sides[fast]["cpu"]


def scalars(bench):
    count = 20_000
    names = [OURS, "ours tf2-events", "ours tf1", "ours tf2-summary", "ours python (3.10)"]
    names += ["tboard (3.10)", "EventsWriter", "FileWriter", "FileWriter, flushed"]
    names += ["ImportEvent, flushed", "tensorboardX", "torch", "tf.summary"]
    sides = bench.write(names, "scalars", count)
    report.results("One scalar", sides, count, "µs")
    for peer, target in (("tensorboardX", 15), ("tf.summary", 100)):
        label = f"add_scalar / {peer}"
        yield Goal(f"`add_scalar` against {peer}", ratio(sides, peer), target, chart_label=label)
    against_rust = ratio(sides, "tboard (3.10)", "ours python (3.10)")
    yield Goal(
        "`add_scalar` against tboard", against_rust, 1, chart_label="add_scalar / tboard (Rust)"
    )
    yield Goal("`tf2-events` against tf.summary", ratio(sides, "tf.summary", "ours tf2-events"), 50)
    for backend, peer in (("tf1", "FileWriter, flushed"), ("tf2-summary", "ImportEvent, flushed")):
        yield Goal(
            f"`{backend}`, time over {peer}", ratio(sides, f"ours {backend}", peer), 1.5, True
        )

    for kind in ("numpy", "tensor"):
        own = bench.child("python", "child.py", "convert", kind, count)
        ours = bench.write([OURS], f"{kind} scalars", count)[OURS]
        report.results(f"One {kind} scalar", {OURS: ours, "float() alone": own}, count, "µs")
        over = (ours["cpu"] - own["cpu"]) / sides[OURS]["cpu"]
        yield Goal(f"A {kind} value less its conversion, time over a float", over, 1.5, True)


def rows(bench):
    count = 40_000
    sides = bench.write(
        [OURS, "ours tf2-events", "EventsWriter", "FileWriter", "tensorboardX"], "rows", count
    )
    report.results("One scalar in a row of 20", sides, count, "µs")
    speed = ratio(sides, "tensorboardX")
    yield Goal(
        "`log` of 20 against tensorboardX", speed, 100, chart_label="log of 20 / tensorboardX"
    )
    sides = bench.write(["ours logger (3.7)", "baselines logger (3.7)"], "rows", count)
    report.results("20 `logkv` and `dumpkvs`, to csv and tensorboard", sides, count // 20, "µs")
    speed = ratio(sides, *reversed(sides))
    yield Goal(
        "The logger against baselines' on TF 1.15", speed, 2, chart_label="logger / baselines"
    )


def media(bench):
    peers = ["tensorboardX", "torch", "tf.summary"]
    for workload, count in (("histogram", 10), ("photo", 30), ("noise", 30), ("drawing", 30)):
        sides = bench.write([OURS, *peers], workload, count)
        title = (
            "A histogram of 1e6 floats" if workload == "histogram" else f"A 256² image: {workload}"
        )
        report.results(title, sides, count, with_size=True)
        fastest = min(peers, key=lambda name: sides[name]["cpu"])
        label = f"{workload} / {fastest}" if workload in ("histogram", "photo") else ""
        yield Goal(f"{title}, against {fastest}", ratio(sides, fastest), 3, chart_label=label)
        size = sides[OURS]["bytes"] / sides[fastest]["bytes"]
        yield Goal(f"{title}, size over {fastest}'s", size, 1.1, True)


def start(bench):
    sides = {}
    for name in (OURS, "tensorboardX", "torch", "tf.summary"):
        rounds = []
        for _ in range(9 if name in (OURS, "tensorboardX") else 2):
            with tempfile.TemporaryDirectory(dir=bench.root) as folder:
                began = time.time()
                side = bench.child(name, "child.py", "start", name, folder)
                rounds.append({**side, "wall": side["end"] - began})
                checks.check_written(folder, "scalars", 1)
        sides[name] = min(rounds, key=lambda side: side["cpu"])
    report.results("From process start to the first scalar on disk", sides)
    speed = ratio(sides, "tensorboardX")
    yield Goal("Start against tensorboardX", speed, 4, chart_label="start / tensorboardX")
    yield Goal("Memory at the start", sides[OURS]["peak"], 20, True, " MB")


def reading(bench):
    count = 500_000
    names = [
        "ours",
        "Rust server",
        "summary_iterator",
        "EventAccumulator with TF",
        "EventAccumulator",
        "tbparse",
    ]
    for layout in ("one an event", "in rows"):
        folder = bench.make_run(layout, count, in_rows=layout == "in rows")
        sides = bench.read(names, folder, checks.expected_digest(count))
        report.results(f"Reading 500,000 scalars, {layout}", sides)
        for peer, target in (("EventAccumulator", 80), ("Rust server", 2)):
            label = f"read_scalars / {peer}" if layout == "one an event" else ""
            speed = ratio(sides, peer, "ours")
            yield Goal(f"Reading, {layout}, against {peer}", speed, target, chart_label=label)


def gigabyte(bench):
    count, peer = 100_000, "EventAccumulator with TF"
    folder = bench.make_run("gigabyte", count, images=5000)
    names = ["ours", "ours, tags=", "Rust server", peer]
    sides = bench.read(names, folder, checks.expected_digest(count))
    report.results("100,000 scalars out of 1 GB of images", sides)
    yield Goal(f"Scalars out of 1 GB against {peer}", ratio(sides, peer, "ours"), 10)
    yield Goal("The same with the scalars named in `tags=`", ratio(sides, peer, "ours, tags="), 10)
    yield Goal("Memory for that", sides["ours"]["peak"], 150, True, " MB")
    sides = bench.read(["ours last_step", f"{peer}, last step"], folder, count // 20)
    report.results("A tag's last step in that file", sides)
    yield Goal(f"`last_step` against {peer}", ratio(sides, *reversed(sides)), 1000)
    shutil.rmtree(folder)


def scaling(bench):
    def write(workload, count):
        return bench.write([OURS], workload, count)[OURS]

    def read(count):
        folder = bench.make_run(f"scaling {count}", count)
        return bench.read(["ours"], folder, checks.expected_digest(count))["ours"]

    pairs = {
        "200,000 scalars": (write("endless", 200_000), write("endless", 2_000_000)),
        "100,000 distinct tags": (write("distinct tags", 100_000), write("distinct tags", 10**6)),
        "2,000 rows": (write("rows", 40_000), write("rows", 400_000)),
        "a histogram of 1e6": (write("histogram", 3), write("histogram x10", 3)),
        "a 256² image": (write("noise", 10), write("noise x10", 10)),
        "reading 500,000 scalars": (read(500_000), read(5_000_000)),
    }
    rows = [
        [name, *map(report.figure, (large["cpu"] / small["cpu"], small["peak"], large["peak"]))]
        for name, (small, large) in pairs.items()
    ]
    report.table(
        "At ten times the size", ["from", "time grows by", "peak MB", "peak MB at 10x"], rows
    )
    small, large = pairs["200,000 scalars"]
    yield Goal(
        "A writer's memory at ten times the points", large["peak"] / small["peak"], 1.05, True
    )


def fault_table(bench):
    names = ["tf.summary", "tensorboardX", "torch"]
    names += [OURS, "ours tf1", "ours tf2-events", "ours tf2-summary"]
    cells = {title: [title] for title in faults.FAULTS}
    for name in names:
        root = tempfile.mkdtemp(dir=bench.root)
        for title, ending in bench.child(name, "faults.py", name, root).items():
            points = [(step, value.tag) for step, value in checks.values(os.path.join(root, title))]
            doubled = len(points) - len(set(points))
            parts = [f"{len(set(points)):,}", doubled and f"{doubled} doubled", ending]
            cells[title].append(", ".join(filter(None, parts)))
    report.table(f"Points that can be read, of {faults.POINTS:,}", ["", *names], cells.values())
    return ()


SECTIONS = {
    f.__name__: f for f in (scalars, rows, media, start, reading, gigabyte, scaling, fault_table)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--tf1-python", required=True, help="has TensorFlow 1.15 and baselines")
    parser.add_argument("--tboard-python", required=True, help="has tboard")
    parser.add_argument("--chart", metavar="PNG", help="where to save a chart of the ratios")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        bench = Bench(args, root)
        goals = [goal for name in args.sections or SECTIONS for goal in SECTIONS[name](bench)]
    report.goals(goals)
    if args.chart:
        report.chart(goals, args.chart)


if __name__ == "__main__":
    main()
